description: A block on a moving belt sticks and slips against a spring
parameters: {m: 1, k: 10, speed: 0.1}
coordinates: {x: {initial: 0, rate: speed}}
gravity: [0, -9.81]
frames:
  belt: {translate: [speed*t, 0]}
  wall: {translate: [-0.6, 0]}
  block: {translate: [x, 0], shape: {box: [0.2, 0.12]}}
bodies:
  block: {mass: m}
springs:
  coil: {frames: [wall, block], length: 0.6, stiffness: k}
frictions:
  grip: {frame: block, along: belt, coulomb: 0.3, breakaway: 0.5, breakaway_velocity: 0.01, law: stick}
simulation: {duration: 20}
plots:
  phase_plane: {x: x, y: [der(x)]}
  friction: [grip.f_friction]
