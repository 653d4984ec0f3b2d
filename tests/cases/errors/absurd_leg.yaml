# Found by fuzzing. One leg is so far off that its force is all rounding.
coordinates: {x: 0, y: 0, z: 0, R: {orientation: 0}}
gravity: [0, 5, -10]
frames:
  table: {translate: [x, y, z], rotate: R}
  a: {parent: table, translate: [1, 0.5, 0]}
  b: {parent: table, translate: [-1, 1e154, 0]}
  c: {parent: table, translate: [-2, -0.5, 0]}
  d: {parent: table, translate: [1, -0.5, 0]}
bodies: {table: {mass: 4, inertia: 1, center: [1e-300, 0.05, 0.3]}}
contacts: {legs: {points: [a, b, c, d], planes: [world], normal: z, restitution: 0, friction: 1e-9}}
simulation: {duration: 2}

#$ run --no-plots --max-steps 1000
#? status == 1 and "at t = " in stderr
