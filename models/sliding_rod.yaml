description: A rod lands on its tip, slides, falls flat and stops
parameters: {mu: 0.3, l: 1}
coordinates:
  x: {initial: 0, rate: -5}
  y: {initial: 1.2, rate: -1}
  theta: {initial: -60 deg, rate: 0.2}
gravity: [0, -9.81]
frames:
  rod: {translate: [x, y], rotate: theta}
  tip: {parent: rod, translate: [l, 0]}
  tail: {parent: rod, translate: [-l, 0]}
bodies:
  rod: {mass: 1, inertia: 1}
contacts:
  ground: {points: [tip, tail], planes: [world], restitution: 0, friction: mu}
simulation: {duration: 2}
plots:
  support: [ground.tip.world.force, ground.tail.world.force]
