# Closed form: under a turning pull F, a block settles into a circle, with F² = (μ·m·g)² + (m·v·ω)².
coordinates: {x: 0, y: 0, z: 0}
gravity: [0, 0, -10]
frames:
  block: {translate: [x, y, z]}
bodies:
  block: {mass: 1}
loads:
  pull: {frame: block, force: [min(t, 5) * cos(2*t), min(t, 5) * sin(2*t), 0]}
contacts:
  floor: {points: [block], planes: [world], normal: z, friction: 0.3}
simulation: {duration: 40}

#$ run --no-plots
#? near(of("slip")[0].t, 3, 1e-8) and near(hypot(final["der(x)"], final["der(y)"]), 2, 1e-7) and json.steps < 2000
