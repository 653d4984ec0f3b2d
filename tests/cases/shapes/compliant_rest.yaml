# Closed form: a weight sinks by δ = (m·g/k)^(1/n) into a compliant contact, and swings there at ω² = n·g/δ.
coordinates: {y1: 0.3, y2: 0.25}
gravity: [0, -10]
frames: {one: {translate: [0, y1], shape: {circle: 0.1}}, two: {translate: [1, y2]}}
bodies: {one: {mass: 1}, two: {mass: 8}}
contacts:
  shape: {shapes: [one], planes: [world], stiffness: 1e4, exponent: 1.5}
  point: {points: [two], planes: [world], radius: 0.1, stiffness: 1e4, exponent: 1.5}
outputs: {load: shape.one.world.force}

#$ equilibrium
#? near([columns.y1, columns.y2, columns.load], [0.09, 0.06, 10], 1e-9)
#$ linearize --at-equilibrium --output load
#? near(json.frequencies_hz, [sqrt(375) / (2 * pi), sqrt(1500) / (2 * pi)], 1e-8)
#? near(json.C[0], [-1500, 0, 0, 0], 1e-8)
