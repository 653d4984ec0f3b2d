# The IFToMM multibody benchmark. Twice a turn all five bars lie on one line, and the constraints lose rank.
description: Two parallelogram linkages fall through their flat poses
coordinates:
  a: {initial: 0, rate: -1}
  b: 0
  c: 0
  d: 0
  f: 0
gravity: [0, -9.81]
frames:
  crank1: {rotate: a}
  crank2: {translate: [1, 0], rotate: b}
  crank3: {translate: [2, 0], rotate: c}
  coupler1: {parent: crank1, translate: [0, 1], rotate: d}
  coupler2: {parent: crank2, translate: [0, 1], rotate: f}
  end1: {parent: coupler1, translate: [1, 0]}
  end2: {parent: coupler2, translate: [1, 0]}
  tip3: {parent: crank3, translate: [0, 1]}
bodies:
  crank1: &crank {mass: 1, inertia: 1/12, center: [0, 0.5]}
  crank2: *crank
  crank3: *crank
  coupler1: &coupler {mass: 1, inertia: 1/12, center: [0.5, 0]}
  coupler2: *coupler
constraints:
  first: {coincide: [end1, coupler2]}
  second: {coincide: [end2, tip3]}
simulation: {duration: 10}
plots:
  joint: [coupler1.x, coupler1.y]
