# An ellipsoid bounces on a smooth, level face, near enough to its edge for that to sink in too. Nothing pushes it
# sideways. A tumbling box sinks over the edge of another, and keeps its energy.
coordinates:
  x: {initial: 0.1, rate: 0.1}
  y: 0.05
  z: 0.6
  Q: {orientation: {axis: [1, 2, 3], angle: 0.2}, rate: [0.5, 0.3, 0.1]}
  u: {initial: 0.1, rate: 0.1}
  v: 0.05
  w: 0.6
  R: {orientation: {axis: [1, 2, 3], angle: 0.2}, rate: [0.5, 0.3, 0.1]}
gravity: [0, 0, -10]
frames:
  pebble: {translate: [x, y, z], rotate: Q, shape: {ellipsoid: [0.15, 0.1, 0.07]}}
  table: {shape: {box: [0.4, 0.4, 0.2]}}
  brick: {translate: [u, v + 2, w], rotate: R, shape: {box: [0.3, 0.2, 0.1]}}
  post: {translate: [0, 2, 0], shape: {box: [0.3, 0.3, 0.3]}}
bodies: {pebble: {mass: 1, uniform: true}, brick: {mass: 1, uniform: true}}
contacts: {round: {shapes: [pebble, table], stiffness: 1e5}, sharp: {shapes: [brick, post], stiffness: 1e5}}
simulation: {duration: 0.9}

#$ run --no-plots
#? near([final.x, final.y], [0.19, 0.05]) and near(final.energy.total, rows[0].energy.total) and json.warnings == []
#$ run --no-plots --method stepping --step 5e-5
#? near([final.x, final.y], [0.19, 0.05]) and near(final.energy.total, rows[0].energy.total, 1e-4)
