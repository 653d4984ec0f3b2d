description: An engine on three rubber mounts runs up through its resonances, and then takes up its load
parameters:
  g: 9.81
  mass: 160
  unbalance: 0.02  # kg·m, at the crank's speed
  run_up: 80       # rad/s²
  torque: 350
coordinates:
  x: 0
  y: 0
  z: 0
  attitude: {orientation: 0}
gravity: [0, 0, -g]
definitions:
  crank: run_up * t^2 / 2
  shake: unbalance * der(crank)^2
frames:
  # x lies along the crankshaft. Each mount joins a foot of the engine to a seat on the chassis.
  engine: {translate: [x, y, z], rotate: attitude, shape: {box: [0.7, 0.4, 0.4]}}
  left_foot: {parent: engine, translate: [0.2, 0.3, -0.2]}
  right_foot: {parent: engine, translate: [0.2, -0.3, -0.2]}
  rear_foot: {parent: engine, translate: [-0.45, 0, -0.2]}
  left_seat: {translate: [0.2, 0.3, -0.2]}
  right_seat: {translate: [0.2, -0.3, -0.2]}
  rear_seat: {translate: [-0.45, 0, -0.2]}
bodies:
  engine: {mass: mass, inertia: [5, 11, 9, 0, 0.8, 0]}
loads:
  shaking: {frame: engine, axes: engine, force: [0, shake * cos(crank), shake * sin(crank)]}
  drive: {frame: engine, axes: engine, torque: [torque * step(t - 2), 0, 0]}
bushings:
  left: {frames: [left_foot, left_seat], file: engine_mount.bus, coupling: cylindrical}
  right: {frames: [right_foot, right_seat], file: engine_mount.bus, coupling: cylindrical}
  rear: {frames: [rear_foot, rear_seat], file: engine_mount.bus, z: {stiffness_scale: 0.8}}
simulation: {duration: 3, sample: 0.001, start: equilibrium}
plots:
  mount_loads: [left.FZ, right.FZ, rear.FZ]
  mount_travel: [left.DZ, right.DZ, rear.DZ]
