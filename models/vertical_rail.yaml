description: On a vertical rail nothing presses the block, so friction never damps it
parameters:
  m: 10
  k: 1000
  g: 9.81
  height: 5  # of the hook
  rest: 0.1  # the spring's length with no load, at which the block is let go
  mu: 0.5
  mu_breakaway: 0.7
  seal: 0    # an extra normal force, in N
coordinates: {x: height - rest}
gravity: [0, -g]
frames:
  rail: {rotate: 90 deg}
  hook: {parent: rail, translate: [height, 0]}
  block: {parent: rail, translate: [x, 0], shape: {box: [0.06, 0.04]}}
bodies:
  block: {mass: m}
springs:
  coil: {frames: [hook, block], length: rest, stiffness: k}
frictions:
  grip: {frame: block, along: rail, coulomb: mu, breakaway: mu_breakaway, extra_normal_force: seal}
simulation: {duration: 4}
plots:
  force_balance: [grip.f_acc, grip.f, grip.f_gp, grip.f_friction]
