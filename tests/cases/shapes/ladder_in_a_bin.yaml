# Closed form: a smooth ladder leaves the wall at 2/3 of its first height h, and keeps the speed h·√(g·h)/3 that it then has.
# Its top slides exactly above the end of the floor.
coordinates:
  x: 0.5*cos(0.15) + 0.005*sin(0.15)
  y: 0.5*sin(0.15) + 0.005*cos(0.15)
  a: -0.15
gravity: [0, -10]
frames:
  bin: {shape: {polygon: [[0, 0], [3, 0], [3, 2], [1.5, 1.5], [0, 2]], hollow: true}}
  ladder: {translate: [x, y], rotate: a, shape: {box: [1, 0.01]}}
  edge: {parent: ladder, translate: [0, -0.005]}
bodies: {edge: {mass: 1, inertia: 1/12}}
contacts: {lean: {shapes: [ladder, bin], restitution: 0}}
outputs: {speed: der(edge.x)}
simulation: {duration: 0.1}

#$ run --no-plots --max-steps 1000
#? near(final.speed, sin(0.15) * sqrt(10 * sin(0.15)) / 3, 1e-8)
