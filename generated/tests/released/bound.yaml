description: Separate mechanisms that between them use every primitive
parameters:
  preload: {guess: 1}
coordinates:
  drop: 5.5
  skid: {rate: 1}
  shot: {initial: -2, rate: 1}
  struck: 0
  gear: {rate: 2}
  pinion: 0
  brake: {rate: 3}
  left: -9
  right: -9
  sag: 0
  spin: {orientation: 0, rate: [0, 0, 1]}
states:
  ticks: {initial: 0}
  clock: {initial: 0, rate: 1}
gravity: [0, -10]
frames:
  ball: {translate: [skid, drop], shape: {circle: 0.5}}
  first: {translate: [shot, 0, 3]}
  second: {translate: [struck, 0, 3]}
  light: {translate: [-1, left]}
  heavy: {translate: [1, right]}
  mount: {translate: [0, sag]}
  top: {rotate: spin, shape: {box: [1, 1, 1]}}
bodies:
  ball: {mass: 1}
  first: {mass: 1}
  second: {mass: 1}
  light: {mass: 2}
  heavy: {mass: 3}
  mount: {mass: 1}
  top: {inertia: 1, mass: 1}
kinetic_energy: (der(gear)^2 + der(pinion)^2 + der(brake)^2) / 2
tables:
  ramp: {points: [[0, 0], [1, 1], [3, 1]], interpolation: linear}
loads:
  drive: {coordinate: gear, force: 5 * ramp(t) + 5 * step(t - 1)}
  lift: {coordinate: sag, force: preload}
constraints:
  mesh: pinion = 2 * gear
contacts:
  floor: {points: [ball], planes: [world], radius: 0.5, restitution: 0.5, friction: 0.02}
  balls: {spheres: [first, second], radius: 0.5}
frictions:
  pad: {coordinate: brake, law: stick, coulomb: 1, normal_force: 3}
cables:
  rope:
    path:
      - {point: light}
      - {pulley: world, radius: 1, wrap: cw}
      - {point: heavy}
bushings:
  rubber: {frames: [mount, world], file: bound.bus}
targets: [der(der(sag)) = 4]
events:
  tick: {every: 0.4, set: {ticks: ticks + 1}}
  end: {when: clock - 1.5, if: ticks > 0, stop: true}
outputs:
  height: ball.y
plots:
  bounce: [height]
simulation: {duration: 2, tolerance: 1e-10}
