description: A block thrown down a rough slope stops, and stays
parameters: {m: 10, incline: -15 deg, mu: 1.25, speed: 10, viscous: 0, g: 9.81}
coordinates: {x: {initial: 0, rate: speed}}
gravity: [0, -g]
frames:
  rail: {rotate: incline}
  block: {parent: rail, translate: [x, 0], shape: {box: [0.6, 0.4]}}
bodies:
  block: {mass: m}
frictions:
  grip: {frame: block, along: rail, coulomb: mu, viscous: viscous, law: stick}
simulation: {duration: 2}
plots:
  force_balance: [grip.f_acc, grip.f, grip.f_gp, grip.f_friction]
