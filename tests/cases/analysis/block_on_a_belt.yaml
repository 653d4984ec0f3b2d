# Closed form: on a moving belt a block rests at μ·N/k. A slanted spring couples N to x, and across the belt friction
# acts as a damper of μ·N/speed.
parameters: {mu: 0.5, speed: 2, k: 100, lift: 20}
coordinates: {x: 0, y: 0, z: 0}
gravity: [0, 0, -10]
frames:
  belt: {translate: [speed*t, 0, 0]}
  block: {translate: [x, y, z]}
bodies:
  block: {mass: 1}
potential_energy: k*(x^2 + y^2)/2 - lift*x*z
contacts:
  on: {points: [block], planes: [belt], normal: z, friction: mu}

#$ linearize --at-equilibrium
#: normal = 10 - 20 * 5 / 110
#? near(json.A[2], [-110, 0, 0, 0], 1e-10) and near(json.A[3], [0, -100, 0, -0.5 * normal / 2], 1e-10)
#$ equilibrium
#? near(columns.x, 5 / 110, 1e-11)
