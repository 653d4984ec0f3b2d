description: A compressed spring swings a block along a level rail, until friction holds it
parameters:
  m: 10
  k: 1000
  mu: 0.5
  g: 9.81
  length: 10     # of the spring, at the start
  preload: 1000  # the force with which it is then compressed, in N
  rest: {guess: length}
coordinates: {x: length}
gravity: [0, -g]
frames:
  block: {translate: [x, 0], shape: {box: [1, 0.6]}}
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
