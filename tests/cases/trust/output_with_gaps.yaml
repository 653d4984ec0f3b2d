# Closed form. The output has a value for the half of the time in which cos t is positive, and its square is cos t.
parameters: {lift: 0}
coordinates: {x: 1}
kinetic_energy: der(x)^2 / 2
potential_energy: x^2 / 2
outputs: {root: sqrt(x + lift)}
simulation: {duration: 2 * pi, sample: 2 * pi}

#$ run --no-plots
#? near(json.rms.root, sqrt(2 / pi), 1e-7) and "no finite value for 50% of the time" in json.warnings[0]
#$ sweep --no-plots --vary lift=0:2:2
#? "`root` has no finite value" in rows[0].run.error and near(rows[1]["rms(root)"], sqrt(2), 1e-7)
