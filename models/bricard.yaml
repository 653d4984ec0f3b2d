# The IFToMM multibody benchmark. Its six constraints on five angles have rank four, so it moves.
description: Bricard's linkage, a spatial loop of six hinges with redundant constraints
parameters: {along: 0.02/12, across: 1.01/12}
coordinates: {a: 0, b: 0, c: 0, d: 0, f: 0}
gravity: [0, -9.81, 0]
frames:
  bar1: {rotate: {y: a}}
  bar2: {parent: bar1, translate: [1, 0, 0], rotate: {z: b}}
  bar3: {parent: bar2, translate: [0, -1, 0], rotate: {x: c}}
  bar4: {parent: bar3, translate: [0, 0, 1], rotate: {y: d}}
  bar5: {parent: bar4, translate: [-1, 0, 0], rotate: {z: f}}
  end: {parent: bar5, translate: [0, 1, 0]}
  end_axis: {parent: end, translate: [1, 0, 0]}
  hinge: {translate: [0, 0, 1]}
  hinge_axis: {translate: [1, 0, 1]}
bodies:
  bar1: {mass: 1, inertia: [along, across, across], center: [0.5, 0, 0]}
  bar2: {mass: 1, inertia: [across, along, across], center: [0, -0.5, 0]}
  bar3: {mass: 1, inertia: [across, across, along], center: [0, 0, 0.5]}
  bar4: {mass: 1, inertia: [along, across, across], center: [-0.5, 0, 0]}
  bar5: {mass: 1, inertia: [across, along, across], center: [0, 0.5, 0]}
constraints:
  pin: {coincide: [end, hinge]}
  axis: {coincide: [end_axis, hinge_axis]}
outputs: {x: bar3.x, y: bar3.y, z: bar3.z}
simulation: {duration: 10}
plots:
  corner: [x, y, z]
