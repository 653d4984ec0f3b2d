description: A suspension arm on two bushings carries a quarter of a car over a road given as a table
parameters:
  g: 9.81
  speed: 8
  sprung_mass: 320
  wheel_radius: 0.3
  tyre_stiffness: 2e5
coordinates:
  heave: 0.33
  x: 0
  y: 0
  z: 0
  attitude: {orientation: 0}
gravity: [0, 0, -g]
tables:
  road: {file: road.csv, x: distance, y: height, beyond: hold}
definitions:
  distance_run: speed * t
  tyre_load: tyre_stiffness * max(0, road(distance_run) + wheel_radius - hub.z)
frames:
  # x points forward. A bushing's own axis is its z, so those frames are turned to lie along the hinge.
  chassis: {translate: [0, 0, heave]}
  tower: {parent: chassis, translate: [0, 0.25, 0.45]}
  front_seat: {parent: chassis, translate: [0.18, 0, 0], rotate: {y: 90 deg}}
  rear_seat: {parent: chassis, translate: [-0.18, 0, 0], rotate: {y: 90 deg}}
  arm: {parent: chassis, translate: [x, y, z], rotate: attitude}
  front_eye: {parent: arm, translate: [0.18, 0, 0], rotate: {y: 90 deg}}
  rear_eye: {parent: arm, translate: [-0.18, 0, 0], rotate: {y: 90 deg}}
  perch: {parent: arm, translate: [0, 0.35, 0]}
  hub: {parent: arm, translate: [0, 0.5, 0], rotate: {x: 90 deg}, shape: {circle: wheel_radius}}
bodies:
  chassis: {mass: sprung_mass}
  arm: {mass: 5, inertia: [0.1, 0.05, 0.14], center: [0, 0.2, 0]}
  hub: {mass: 30, inertia: [0.5, 0.5, 0.9]}
springs:
  strut: {frames: [tower, perch], length: 0.54, stiffness: 5.5e4, damping: 3500}
loads:
  # The road pushes along its own normal, so a bump also pushes the wheel back.
  tyre: {frame: hub, force: [-tyre_load * der(road(distance_run)) / speed, 0, tyre_load]}
bushings:
  front: {frames: [front_eye, front_seat], file: arm_bushing.bus, coupling: cylindrical}
  rear: {frames: [rear_eye, rear_seat], file: arm_bushing.bus, coupling: cylindrical}
outputs:
  road_height: road(distance_run)
  wheel_lift: hub.z - wheel_radius
  grip: tyre_load
simulation: {duration: 2.5, sample: 0.001, start: equilibrium}
plots:
  ride: {x: distance_run, y: [road_height, wheel_lift, heave]}
  bushing_loads: [front.FX, front.FY, front.FZ, rear.FY]
