# Geometry: fallen dominoes lie face to face, and so lean by the angle whose cosine is their thickness over their pitch. Speeds
# fall off by a fixed ratio from each to the one behind it, so the far end of the row moves slower than any tolerance.
parameters: {n: 12, mu: 0.2, pitch: 40 mm, grip: 0.8}
parts: {it: {use: ../../../models/dominoes.yaml, with: {n: n, mu: mu, pitch: pitch, grip: grip}}}
gravity: [0, -9.81]
simulation: {duration: 1.5}

# One domino passes from its own corner to that of the next.
#$ run --no-plots
#? near(final["it.lean1"], acos(8 / 40), 0.001) and near(final["it.lean12"], pi / 2)
#? json.fallbacks == 0 and json.events < 1000 and json.energy_error < 1e-8

# The slip of the first is at rest, but to hold it would hold the whole row.
#$ run --no-plots --set n=20 --set mu=0.4 --set pitch=0.03 --set grip=2
#? near(final["it.lean1"], acos(8 / 30), 0.001) and near(final["it.lean20"], pi / 2)
#? json.fallbacks == 0 and json.energy_error < 1e-8
