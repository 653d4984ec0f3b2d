# Closed form: two circles meet twice. A guess for the rocker chooses the point that the drawing does not have.
parameters: {A: [0, 1], B: [3, 2], C: [3, 0], hint: 0}
coordinates: {drive: 4, c: {guess: hint}}
bodies: {crank: {mass: 1, center: A/2}, coupler: {mass: 2, center: (A + B)/2}, rocker: {mass: 1, center: (B + C)/2}}
joints:
  drive: {hinge: [world, crank]}
  a: {hinge: [crank, coupler], at: A}
  b: {hinge: [coupler, rocker], at: B}
  c: {hinge: [world, rocker], at: C}

#$ eval
#: d2 = (3 + sin(4))**2 + cos(4)**2
#: angle = lambda side: atan2(cos(4), -sin(4) - 3) % (2 * pi) - side * acos((d2 + 4 - 10) / (4 * sqrt(d2))) - pi / 2
#? near(columns.c, angle(1))
#$ eval --set hint=3.3
#? near(columns.c, angle(-1))
