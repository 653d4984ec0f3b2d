description: A car on four double wishbones drives over a bump with its left wheels
parameters: {speed: 36 km/h, wheelbase: 2.7 m, height: 50 mm}
gravity: [0, 0, -9.81]
coordinates: {body_x: {initial: 0, rate: speed}}
tables:
  bump: {points: [[3, 0], [4, 0], [5, 0], [5.5, 1], [6, 0], [7, 0], [8, 0]], beyond: hold}
bodies:
  chassis:
    mass: 1200 kg
    center: [0, 0, 550 mm]
    inertia: [450, 1900, 2100]
    shape: {box: [3.9, 0.66, 0.35], translate: [0, 0, 0.4]}
joints: {body: {free: [world, chassis]}}
repeat:
  - for: i = 1..2 # The front axle, and the rear.
    coordinates:
      left$i.tyre.spin: {rate: speed/left$i.centre.z}
      right$i.tyre.spin: {rate: speed/right$i.centre.z}
    parts:
      left$i:
        use: double_wishbone.yaml
        parent: chassis
        translate: [(1.5 - $i)*wheelbase, 0, 0]
        with: {ground: world, road: height*bump(left$i.tyre.wheel.x)}
      right$i:
        use: double_wishbone.yaml
        parent: chassis
        translate: [(1.5 - $i)*wheelbase, 0, 0]
        mirror: y
        with: {ground: world, road: 0}
outputs:
  heave: {value: body_z, unit: mm}
  roll: {value: chassis.roll, unit: deg}
  pitch: {value: chassis.pitch, unit: deg}
view: {follow: chassis, from: [2, 1.5, 1.2]}
simulation: {duration: 2, tolerance: 1e-6}
plots:
  attitude: [roll, pitch]
  tyre_loads: [left1.tyre.load, right1.tyre.load, left2.tyre.load, right2.tyre.load]
