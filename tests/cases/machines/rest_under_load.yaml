# Statics: a loaded loop that starts at its rest pose stays there, and its potential energy has no slope along the loop.
parameters: {A: [0, 1], B: [3, 2], C: [3, 0]}
coordinates: {drive: 2}
gravity: [-10, 0]
bodies: {crank: {mass: 1, center: A/2}, coupler: {mass: 2, center: (A + B)/2}, rocker: {mass: 1, center: (B + C)/2}}
joints:
  drive: {hinge: [world, crank]}
  a: {hinge: [crank, coupler], at: A}
  b: {hinge: [coupler, rocker], at: B}
  c: {hinge: [world, rocker], at: C}
springs: {coil: {extension: a, stiffness: 10}}
simulation: {duration: 2, start: equilibrium}

#$ run --no-plots
#: d2 = lambda th: (3 + sin(th))**2 + cos(th)**2
#: c = lambda th: atan2(cos(th), -sin(th) - 3) % (2 * pi) - acos((d2(th) + 4 - 10) / (4 * sqrt(d2(th)))) - pi / 2
#: a = lambda th: atan2(2 * cos(c(th)) - cos(th), 3 - 2 * sin(c(th)) + sin(th)) - atan2(1, 3) - th
#: energy = lambda th: 5 * a(th)**2 - 15 * sin(th) - 30 * sin(c(th))
#? near(final.drive, rows[0].drive, 1e-10) and near((energy(final.drive + 1e-5) - energy(final.drive - 1e-5)) / 2e-5, 0)
#$ run --no-plots --method implicit
#? near(final.drive, rows[0].drive, 1e-10)
