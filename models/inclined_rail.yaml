description: A block thrown down a rough slope stops, and stays
parameters: {m: 10, incline: -15 deg, mu: 0.6, speed: 4}
coordinates: {x: {initial: 0, rate: speed}}
gravity: [0, -9.81]
frames:
  rail: {rotate: incline}
  block: {parent: rail, translate: [x, 0], shape: {box: [0.3, 0.2]}}
bodies:
  block: {mass: m}
frictions:
  grip: {frame: block, along: rail, coulomb: mu, breakaway: 1.2*mu, viscous: 2, law: stick}
simulation: {duration: 2}
plots:
  force_balance: [grip.f_acc, grip.f, grip.f_gp, grip.f_friction]
