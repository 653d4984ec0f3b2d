# Closed form: a torsion spring of 4 N·m/rad on an inertia of 1 kg·m², so the twist is 15·sin(2t), over two turns each way.
coordinates:
  R: {orientation: 0}
frames:
  disc: {rotate: R}
bodies:
  disc: {mass: 1, inertia: [0.6, 0.6, 1]}
bushings:
  shaft: {frames: [disc, world], stiffness: [0, 0, 0, 900, 900, 4]}
simulation: {duration: 4}

#$ run --no-plots --set R.wz=30
#? all(near(row.shaft.AZ, 15 * sin(2 * row.t)) and near(row.shaft.MZ, -60 * sin(2 * row.t), 1e-5) for row in rows)
#$ run --no-plots --set R.wz=30 --method implicit --duration 1 --save-state s.json
#$ run --no-plots --resume s.json --sample 3
#? near(final.shaft.AZ, 15 * sin(8))
