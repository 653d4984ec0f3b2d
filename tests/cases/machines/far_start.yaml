# Closed form: the rocker's pin is where two circles meet, on the side of the drawing, however far the crank has turned.
parameters: {A: [0, 1], B: [3, 2], C: [3, 0], phase: 0}
bodies: {crank: {mass: 1, center: A/2}, coupler: {mass: 2, center: (A + B)/2}, rocker: {mass: 1, center: (B + C)/2}}
joints:
  drive: {hinge: [world, crank], motion: phase + t}
  a: {hinge: [crank, coupler], at: A}
  b: {hinge: [coupler, rocker], at: B}
  c: {hinge: [world, rocker], at: C}

#$ eval --set phase=3
#: d2 = lambda th: (3 + sin(th))**2 + cos(th)**2
#: angle = lambda th, side: atan2(cos(th), -sin(th) - 3) % (2 * pi) - side * acos((d2(th) + 4 - 10) / (4 * sqrt(d2(th)))) - pi / 2
#? near([columns.drive, columns.c], [3, angle(3, 1)])
#$ eval --set phase=-100
#? near([columns.c, columns.a + columns.b], [angle(-100, 1), 100 + angle(-100, 1)]) and abs(columns.b) < pi
#$ sweep --no-plots --vary phase=-7:7:29 --duration 0.01
#? len(rows) == 29 and all(near(row.c, angle(row.phase + 0.01, 1)) for row in rows)
#$ check
#? [json.degrees_of_freedom, json.redundant_constraints] == [0, 0] and not json.warnings
