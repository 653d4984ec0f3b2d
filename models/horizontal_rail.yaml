description: A preloaded spring swings a block along a level rail, until friction holds it
parameters: {m: 10, k: 1000, mu: 0.5, preload: 1000, rest: {guess: 3}}
coordinates: {x: 2}
gravity: [0, -9.81]
frames:
  block: {translate: [x, 0], shape: {box: [0.4, 0.25]}}
bodies:
  block: {mass: m}
springs:
  coil: {frames: [world, block], length: rest, stiffness: k}
frictions:
  grip: {frame: block, along: world, coulomb: mu, law: stick}
# The rest length is solved for, so that the spring starts with this push.
targets: [coil.force = -preload]
simulation: {duration: 4}
plots:
  force_balance: [grip.f_acc, grip.f, grip.f_gp, grip.f_friction]
