description: A thin disc rolls, leaning, round a table
parameters: {m: 1, r: 0.3}
coordinates:
  # Where it touches the table. Their rates follow from the rolling.
  x: 0
  y: 0
  heading: {initial: 0, rate: 0}
  lean: {initial: 20 deg, rate: 0}
  spin: {initial: 0, rate: 6}
gravity: [0, 0, -9.81]
frames:
  touch: {translate: [x, y, 0], rotate: [{z: heading}, {x: lean}]}
  disc: {parent: touch, translate: [0, 0, r], rotate: [{x: -90 deg}, {z: spin}], shape: {circle: r}}
bodies:
  disc: {mass: m, inertia: [m*r^2/4, m*r^2/4, m*r^2/2]}
constraints:
  roll: {no_slip: [disc, world], at: touch}
view: {trail: touch}
simulation: {duration: 8}
plots:
  track: {x: x, y: [y]}
  leaning: [lean]
  grip: [roll.fx, roll.fy]
