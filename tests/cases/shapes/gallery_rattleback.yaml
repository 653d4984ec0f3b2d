# Rolling does no work, and is reversible, so the spin that goes into rocking comes back with the other sign. With no product of
# inertia the stone is its own mirror image, and has no reason to turn back.
parts: {it: {use: ../../../models/rattleback.yaml}}
gravity: [0, 0, -9.81]
simulation: {duration: 5}

#$ run --no-plots
#? final["it.R.wz"] < -4 and near(final.energy.total, at(0.1).energy.total, 1e-8)
#$ run --no-plots --set it.skew=0 --duration 3
#? json["min"]["it.R.wz"] > 4
