# Closed form: two links lie side by side, touching, on a hinge that is askew to the world's axes. They cannot press on each other,
# so they fall freely, and swing on their spring at ω = √(k·(1/J + 1/J)) = 2.
parameters: {k: 2}
coordinates: {x: {initial: 0, rate: 0.3}, y: 0, z: 0, a: {initial: 0, rate: 0}, b: 0.5}
gravity: [0, 0, -10]
frames:
  axis: {translate: [x, y, z], rotate: [{x: 0.4}, {y: 0.7}]}
  one: {parent: axis, rotate: a, shape: {box: [0.4, 0.1, 0.02], translate: [0, 0, -0.01]}}
  two: {parent: one, rotate: b, shape: {cylinder: 0.1, from: [0, 0, 0], to: [0, 0, 0.03]}}
bodies: {one: {mass: 1, inertia: 1}, two: {mass: 2, inertia: 1}}
springs: {coil: {extension: b, stiffness: k}}
contacts: {sides: {shapes: [one, two], friction: 0.8}}
simulation: {duration: 2}

#$ run --no-plots
#? near([final.b, final.z], [0.5 * cos(4), -20]) and not of("impact") and not json.warnings
#$ run --no-plots --method stepping --step 1e-3
#? near([final.b, final.z], [0.5 * cos(4), -20], 1e-5) and not json.warnings
