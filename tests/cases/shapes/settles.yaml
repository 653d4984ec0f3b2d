# Statics: the rest pose of a tilted brick that starts above a table is flat on it, and a ball's is in the groove
# between two logs.
coordinates: {x: 0.1, y: 0.4, a: 0.2, u: 3.02, v: 0.5}
gravity: [0, -10]
frames:
  table: {translate: [0, -0.5], shape: {box: [2, 1]}}
  logs: {translate: [3, 0], shape: [{circle: 0.2, translate: [-0.18, 0]}, {circle: 0.2, translate: [0.18, 0]}]}
  brick: {translate: [x, y], rotate: a, shape: {box: [0.5, 0.1]}}
  ball: {translate: [u, v], shape: {circle: 0.1}}
bodies: {brick: {density: 20}, ball: {mass: 2}}
contacts: {on: {shapes: [brick, ball], against: [table, logs]}}
outputs: {flat: on.brick.table.force, wedged: on.ball.logs.force}

#$ equilibrium
#? near([columns.y, columns.a, columns.u, columns.v, columns.flat, columns.wedged], [0.05, 0, 3, 0.24, 10, 25], 1e-8)
