# By hand: a force holds up a box and the ball inside it. The ball falls to the floor, and nothing holds the pair.
parameters: {g: 9.81, lift: (10 + 0.3 + 0.7) * g}
coordinates: {y_box: 0, y_ball: 0.3, x_ball: 0.1, tilt: 0}
gravity: [0, -g]
frames:
  box: {translate: [0, y_box], rotate: tilt}
  floor: {parent: box, translate: [0, -1]}
  ball: {translate: [x_ball, y_ball]}
bodies:
  box: {mass: 10, inertia: 3, center: [0, -0.5]}
  ball: {mass: 1}
loads:
  hoist: {frame: box, force: [0, lift]}
contacts:
  inside: {points: [ball], planes: [floor], normal: y}

#$ equilibrium
#? near([columns.y_box - columns.y_ball, columns.x_ball, columns.tilt], [1, 0, 0], 1e-10) and not json.stable
