# Closed form: the states integrate the tables over t = −1 … 5. Akima's cubics and a not-a-knot spline both give back a
# parabola from even points, here h·t²/w² up to 3w, and go on along its end slopes. The linear tables are triangles.
parameters: {h: 1, w: 1}
tables:
  akima: {points: &parabola [[0, 0], [w, h], [2*w, 4*h], [3*w, 9*h]]}
  spline: {points: *parabola, interpolation: spline, beyond: hold}
  peak: {points: [[0, 0], [w, h], [3, 0]], interpolation: linear, beyond: hold}
  teeth: {points: [[0, 0], [w/4, h], [w, 0]], interpolation: linear, beyond: periodic}
  wave: {points: [[0, 0], [w, h], [2*w, 0]], interpolation: spline, beyond: periodic}
states:
  a: {initial: 0, rate: akima(t - 1)}
  b: {initial: 0, rate: spline(t - 1)}
  c: {initial: 0, rate: peak(t - 1)}
  d: {initial: 0, rate: teeth(t - 1)}
  e: {initial: 0, rate: wave(t - 1)}
outputs: {crest: wave(t - 6 - 1.75*w), tooth: teeth(-2.875*w)}
simulation: {duration: 6, tolerance: 1e-10}

#$ sweep --no-plots --vary h=1,-3 --vary w=0.5,1,1.5
#? len(rows) == 6 and all(near(r.a, r.h * (9 * r.w + 9 * (5 - 3 * r.w) + 3 * (5 - 3 * r.w)**2 / r.w), 1e-9) for r in rows)
#? all(near([r.b, r.c, r.d, r.e], [r.h * (45 - 18 * r.w), 1.5 * r.h, 3 * r.h, 3 * r.h], 1e-9) for r in rows)
#? all(near([r.crest, r.tooth], [r.h * (3 / 16 - 2 / 64), r.h / 2], 1e-12) for r in rows)
#$ sweep --no-plots --vary w=1,4
#? near(rows[0].c, 1.5) and rows[1].status != rows[0].status
#$ linearize --input h --input w --set w=2
#? near(json.B, [[0, 0], [0, 0], [0, 0], [2 / 3, -1 / 3], [0.5, -0.375]], 1e-12)
