description: A double pendulum, seen each time that its upper rod swings to the right through the vertical
parameters: {m1: 1, m2: 1, l1: 1, l2: 1, g: 9.81}
coordinates:
  theta1: 0       # from hanging straight down
  theta2: 80 deg  # from the line of the upper rod. The dots lie on a closed curve; from 100 deg they scatter
gravity: [0, -g]
frames:
  upper: {rotate: theta1}
  lower: {parent: upper, translate: [0, -l1], rotate: theta2}
  tip: {parent: lower, translate: [0, -l2]}
bodies:
  upper: {mass: m1, center: [0, -l1]}
  tip: {mass: m2}
events:
  crossing: {when: theta1, direction: rising}
plots:
  section: {x: theta2, y: der(theta2), at: crossing, title: Poincaré section of a double pendulum}
simulation: {duration: 1000, sample: 0.1, tolerance: 1e-10}
