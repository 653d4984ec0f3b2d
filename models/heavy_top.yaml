description: A spinning top on a fixed point nods as it precesses
parameters: {m: 0.5, height: 0.08, radius: 0.06, spin: 120}
coordinates:
  R: {orientation: {x: 30 deg}, rate: [0, 0, spin]}
gravity: [0, 0, -9.81]
frames:
  top: {rotate: R}
  wheel: {parent: top, translate: [0, 0, height], shape: {circle: radius}}
bodies:
  wheel: {mass: m, inertia: [m*radius^2/4, m*radius^2/4, m*radius^2/2]}
outputs:
  tilt: acos(wheel.z / height)
simulation: {duration: 2}
plots:
  nutation: [tilt]
  from_above: {x: wheel.x, y: [wheel.y]}
