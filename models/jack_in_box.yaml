description: A jack rattles inside a box that is held up and shaken
parameters:
  g: 9.81
  box_mass: 10
  half_width: 1
  tip_mass: 0.25
  arm: 0.2
  lift: (box_mass + 4*tip_mass) * g  # carries the weight of both
  shake: 20                          # the amplitude of the torque, in N·m
coordinates:
  x_box: 0
  y_box: 0
  theta_box: 0
  x_jack: {initial: 0.1, rate: 1}
  y_jack: 0.3
  theta_jack: {initial: 0.3, rate: 2}
gravity: [0, -g]
frames:
  box: {translate: [x_box, y_box], rotate: theta_box, shape: {box: [2*half_width, 2*half_width]}}
  # Each wall's y axis points into the box.
  floor: {parent: box, translate: [0, -half_width]}
  right: {parent: box, translate: [half_width, 0], rotate: 90 deg}
  lid: {parent: box, translate: [0, half_width], rotate: 180 deg}
  left: {parent: box, translate: [-half_width, 0], rotate: -90 deg}
  jack: {translate: [x_jack, y_jack], rotate: theta_jack}
  a: {parent: jack, translate: [arm, 0]}
  b: {parent: jack, translate: [0, arm]}
  c: {parent: jack, translate: [-arm, 0]}
  d: {parent: jack, translate: [0, -arm]}
bodies:
  box: {mass: box_mass, inertia: box_mass * (2*half_width)^2 / 6}
  a: {mass: tip_mass}
  b: {mass: tip_mass}
  c: {mass: tip_mass}
  d: {mass: tip_mass}
loads:
  shaker: {frame: box, force: [0, lift], torque: shake * sin(2*t)}
contacts:
  # Four tips against four walls: 16 conditions, all elastic.
  walls: {points: [a, b, c, d], planes: [floor, right, lid, left]}
simulation: {duration: 10, tolerance: 1e-9}
plots:
  box_motion: [x_box, y_box, theta_box]
  box_velocity: [der(x_box), der(y_box), der(theta_box)]
  jack_motion: [x_jack, y_jack, theta_jack]
  jack_velocity: [der(x_jack), der(y_jack), der(theta_jack)]
