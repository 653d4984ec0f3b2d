description: The jack, thrown into a fixed box with friction, bounces until it lies still
parameters: {half_width: 1, tip_mass: 0.25, arm: 0.2, e: 0.5, mu: 0.4}
coordinates:
  x: {initial: -0.5, rate: 4}
  y: {initial: 0.3, rate: 1}
  theta: {initial: 0.3, rate: -12}
gravity: [0, -9.81]
frames:
  box: {shape: {box: [2*half_width, 2*half_width]}}
  floor: {parent: box, translate: [0, -half_width]}
  right: {parent: box, translate: [half_width, 0], rotate: 90 deg}
  lid: {parent: box, translate: [0, half_width], rotate: 180 deg}
  left: {parent: box, translate: [-half_width, 0], rotate: -90 deg}
  jack: {translate: [x, y], rotate: theta}
  a: {parent: jack, translate: [arm, 0]}
  b: {parent: jack, translate: [0, arm]}
  c: {parent: jack, translate: [-arm, 0]}
  d: {parent: jack, translate: [0, -arm]}
bodies: {a: {mass: tip_mass}, b: {mass: tip_mass}, c: {mass: tip_mass}, d: {mass: tip_mass}}
contacts:
  walls: {points: [a, b, c, d], planes: [floor, right, lid, left], restitution: e, friction: mu}
simulation: {duration: 4}
