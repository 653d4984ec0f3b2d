description: On a vertical rail nothing presses the block, so friction never damps it
parameters: {m: 10, k: 1000, seal: 0}  # seal: an extra normal force, in N
coordinates: {x: 0.5}
gravity: [0, -9.81]
frames:
  rail: {rotate: 90 deg}
  hook: {parent: rail, translate: [1, 0]}
  block: {parent: rail, translate: [x, 0], shape: {box: [0.15, 0.1]}}
bodies:
  block: {mass: m}
springs:
  coil: {frames: [hook, block], length: 0.5, stiffness: k}
frictions:
  grip: {frame: block, along: rail, coulomb: 0.5, breakaway: 0.7, extra_normal_force: seal}
simulation: {duration: 4}
plots:
  force_balance: [grip.f_acc, grip.f, grip.f_gp, grip.f_friction]
