# Closed form: the gallery's block slows at g·(μ·cos α − sin α), and stops at 1.0746 s and 5.373 m.
parts: {it: {use: ../../../models/inclined_rail.yaml}}
gravity: [0, -9.81]
simulation: {duration: 2}

#$ run --no-plots
#: a = 9.81 * (1.25 * cos(pi / 12) - sin(pi / 12))
#? near([of("stick")[0].t, final["it.x"]], [10 / a, 50 / a]) and near([10 / a, 50 / a], [1.0746, 5.373], 1e-4)
