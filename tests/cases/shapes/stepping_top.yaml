# A free body keeps its kinetic energy, (1·0.25 + 2·400 + 3·0.25)/2, and the size of its angular momentum, even as it
# tumbles about its middle axis at a tenth of a radian in each step.
coordinates: {R: {orientation: 0, rate: [0.5, 20, 0.5]}}
frames: {top: {rotate: R}}
bodies: {top: {mass: 1, inertia: [1, 2, 3]}}
outputs: {momentum: R.wx^2 + 4*R.wy^2 + 9*R.wz^2}
simulation: {method: stepping, step: 5e-3, duration: 10}

#$ run --no-plots
#? near(final.energy.kinetic, 400.5, 1e-4) and near(final.momentum, 1602.5, 1e-4) and json.warnings == []
#? min(row["R.wy"] for row in rows) < -19
