description: A small mass on a spring takes the sway out of a tower that has been struck
parameters:
  M: 1000
  K: 40000
  m: 50
  k: 1000  # the damper's spring and dashpot, which are not yet tuned
  c: 30
coordinates:
  x: {initial: 0, rate: 1}
  y: 0  # from the tower
frames:
  tower: {translate: [x, 0], shape: {box: [1.2, 0.5]}}
  damper: {parent: tower, translate: [y, 0.35], shape: {box: [0.25, 0.2]}}
bodies:
  tower: {mass: M}
  damper: {mass: m}
springs:
  legs: {extension: x, stiffness: K}
  mount: {extension: y, stiffness: k, damping: c}
outputs:
  sway: x
  stroke: y
simulation: {duration: 40}
