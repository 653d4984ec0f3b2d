# Every key of the format, once. It is read, and never run.
description: All of the format
parameters: {m: 2, k: 10*m, rest: {guess: 1}, h: 0.5}
definitions:
  both: x + y
  shown: 2 * rope.tension1
coordinates:
  x: 0.3
  y: {initial: 1, rate: 2}
  a: {guess: 30 deg, rate: 0}
  R: {orientation: [{x: 0.1}, {axis: [1, 2, 2], angle: 0.2}], rate: [0, 0, 1]}
gravity: [0, -9.81]
frames:
  tip: {parent: arm, translate: [1, max(0, y), 0], rotate: R, shape: {circle: 0.1}}
  arm: {translate: [x, 0], rotate: [{y: 0.1}, {z: a}], shape: {box: [1, 0.2]}}
  sheave: {translate: [0, 3]}
  idler: {translate: [1, 3]}
  drum: {translate: [2, 3], rotate: -t}
bodies:
  arm: {mass: m, inertia: [1, 2, 3], center: [0.5, 0]}
  tip: {mass: 1, inertia: [1, 2, 3, 0.1, 0.2, 0.3]}
  sheave: {inertia: 0.1}
kinetic_energy: der(both)^2 / 2
potential_energy: k * x^2 / 2
loads:
  jet: {frame: tip, force: [1, road(x)], torque: z, axes: arm}
  motor: {coordinate: a, force: -der(a)}
springs:
  coil: {frames: [world, tip], length: rest, stiffness: k, damping: 1, force: coil.extension^3 + .rate}
  twist: {extension: a, stiffness: 1}
constraints:
  rod: x^2 + y^2 = 1
  pin: {coincide: [tip, sheave]}
  roll: {no_slip: [tip, world], at: arm}
contacts:
  ground: {points: [tip, arm], planes: [world], normal: -z, radius: 0.1, restitution: 0.5, friction: 0.2}
  balls: {spheres: [tip, arm, idler], radius: 0.1}
  wall: {gap: 2 - x, slip: [der(y)], friction: 0.1}
frictions:
  rail: {frame: arm, along: world, coulomb: 0.3, breakaway: 0.4, breakaway_velocity: 0.01, viscous: 1, law: stick}
  hinge: {coordinate: a, coulomb: 0.1, normal_force: 5, extra_normal_force: z}
cables:
  rope:
    path:
      - {point: tip}
      - {ring: arm}
      - {pulley: sheave, radius: 0.1, wrap: cw, grip: true}
      - {pulley: idler, radius: 0.1, wrap: ccw}
      - {winch: drum, radius: 0.2, wrap: cw}
    length: [3, 2 + z]
    stiffness: 1e4
    damping: 10
  cord: {path: [{point: world}, {point: tip}], restitution: 0.1}
bushings:
  mount: {frames: [arm, world], file: mount.bus, coupling: 2, rz: {force_offset: 1, stiffness_scale: 2}}
  twin: {frames: [tip, world], file: ./mount.bus}
tables:
  road: {points: [[0, 0], [1, h], [2, 0]], interpolation: linear, beyond: periodic}
  damper: {file: damper.csv, x: speed, y: force}
states:
  z: {initial: 0, rate: 1 - der(x)}
  held: 1
events:
  hit: {when: x, direction: falling, if: y > 0 and t <= 5, set: {der(x): -der(x), held: 0, R.wz: 0}}
  tick: {every: 0.1, stop: true}
targets: [coil.force = -10]
outputs: {alpha: der(der(a)), seen: tip.x@arm, support: ground.tip.world.force, apart: distance(tip, arm)}
simulation: {duration: 5, sample: duration/100, tolerance: 1e-9, max_step: 0.1, method: implicit, start: project}
view: {follow: arm, trail: [tip], from: [1, -2, 1], only: [arm, tip]}
plots:
  motion: [x, der( x ), R.qw, wall.gap]
  loop: {x: tip.y, y: [alpha, rope.idler.angle]}
