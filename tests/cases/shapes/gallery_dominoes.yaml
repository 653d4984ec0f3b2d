# Geometry: fallen dominoes lie face to face, and so lean by the angle whose cosine is their thickness over their pitch. The
# last lies flat.
parts: {it: {use: ../../../models/dominoes.yaml, with: {n: 8}}}
gravity: [0, -9.81]
simulation: {duration: 1}

#$ run --no-plots
#? near(final["it.lean8"], pi / 2) and near(final["it.lean1"], acos(8 / 40), 0.01) and json.min_gap > -1e-9
