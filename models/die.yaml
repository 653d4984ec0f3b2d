description: A die is thrown on a table, tumbles, and comes to rest on a face
parameters: {m: 0.004, side: 0.016, e: 0.5, mu: 0.4, h: side/2, roll: 0.4, pitch: 0.9, yaw: 0.2}
coordinates:
  x: {initial: 0, rate: 0.4}
  y: {initial: 0, rate: 0.1}
  z: 0.08
  R: {orientation: [{z: yaw}, {y: pitch}, {x: roll}], rate: [12, 25, -7]}
gravity: [0, 0, -9.81]
frames:
  die: {translate: [x, y, z], rotate: R, shape: {box: [side, side, side]}}
  c1: {parent: die, translate: [h, h, h]}
  c2: {parent: die, translate: [-h, h, h]}
  c3: {parent: die, translate: [-h, -h, h]}
  c4: {parent: die, translate: [h, -h, h]}
  c5: {parent: die, translate: [h, h, -h]}
  c6: {parent: die, translate: [-h, h, -h]}
  c7: {parent: die, translate: [-h, -h, -h]}
  c8: {parent: die, translate: [h, -h, -h]}
bodies:
  die: {mass: m, inertia: m * side^2 / 6}
contacts:
  table: {points: [c1, c2, c3, c4, c5, c6, c7, c8], planes: [world], normal: z, restitution: e, friction: mu}
simulation: {duration: 1}
plots:
  height: [z]
