# Closed form: a tilted box above the floor comes to rest flat on four corners, each with a quarter of its weight.
parameters: {mu: 0}
coordinates: {x: 0.3, y: 0, z: 2, R: {orientation: [{z: 0.4}, {x: 0.2}, {y: 0.1}]}}
gravity: [0, 0, -10]
frames:
  box: {translate: [x, y, z], rotate: R}
  a: {parent: box, translate: [0.5, 0.4, -0.1]}
  b: {parent: box, translate: [-0.5, 0.4, -0.1]}
  c: {parent: box, translate: [0.5, -0.4, -0.1]}
  d: {parent: box, translate: [-0.5, -0.4, -0.1]}
bodies:
  box: {mass: 4, inertia: [0.2, 0.3, 0.5]}
contacts:
  floor: {points: [a, b, c, d], planes: [world], normal: z, restitution: 0.5, friction: mu}
outputs: {one: floor.a.world.force, other: floor.b.world.force}
simulation: {start: equilibrium}

#$ equilibrium
#? near([columns.x, columns.z, columns.R.qx, columns.R.qy], [0.3, 0.1, 0, 0], 1e-11) and json.stable
#? near([columns.one, columns.other], [10, 10], 1e-9)
#$ linearize
#? json.states == ["x", "y", "R.rz", "der(x)", "der(y)", "R.wz"] and json.eigenvalues == [[0, 0]] * 6
#$ run --no-plots --set mu=0.5
#? near([final.z, final.R.qx, final.R.qy], [0.1, 0, 0], 1e-11) and json.impacts == 0
