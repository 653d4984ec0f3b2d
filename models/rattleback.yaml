description: A rattleback that is spun the wrong way rocks, stops, and turns back
parameters: {a: 200 mm, b: 30 mm, c: 20 mm, skew: 2e-5 kg*m^2, spin: 5, tilt: 0.5 deg}
coordinates:
  x: 0
  y: 0
  z: {guess: c}
  R: {orientation: [{x: tilt}, {y: tilt}], rate: [0, 0, spin]}
targets: [table.stone.world.gap = 0]
gravity: [0, 0, -9.81]
frames:
  stone: {translate: [x, y, z], rotate: R, shape: {ellipsoid: [a, b, c]}}
bodies:
  # The product of inertia turns the axes of the mass away from those of the shape.
  stone: {mass: 1, center: [0, 0, -c/2], inertia: [2e-4, 16e-4, 17e-4, skew, 0, 0]}
contacts:
  table: {shapes: [stone], planes: [world], normal: z, restitution: 0, friction: 1}
simulation: {duration: 5}
plots:
  reversal: [R.wz]
  rocking: [stone.roll, stone.pitch]
