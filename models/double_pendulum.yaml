description: Two pendulums, one hung from the other, swinging chaotically
parameters: {m1: 1, m2: 1, l1: 1, l2: 0.8, g: 9.81}
coordinates:
  theta1: 120 deg  # from hanging straight down
  theta2: -20 deg  # from the line of the upper rod
gravity: [0, -g]
frames:
  upper: {rotate: theta1}
  lower: {parent: upper, translate: [0, -l1], rotate: theta2}
  tip: {parent: lower, translate: [0, -l2]}
bodies:
  upper: {mass: m1, center: [0, -l1]}
  tip: {mass: m2}
outputs:
  height: tip.y
simulation: {duration: 10, tolerance: 1e-10}
