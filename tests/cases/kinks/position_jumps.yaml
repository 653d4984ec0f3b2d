# The format: a position may not jump.
coordinates: {x: 0}
frames:
  rail: {translate: [step(t - 1), 0]}
  slider: {parent: rail, translate: [x, 0]}
bodies:
  slider: {mass: 1}

#$ run --no-plots
#? status == 1 and "jump" in stderr and "rail" in stderr and near(json.t, 1)
