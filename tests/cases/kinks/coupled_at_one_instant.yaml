# A bar's two ends reach a step together. The order matters, so there is a warning; the energy is kept in any case.
coordinates: {y: {initial: 1, rate: -1}, a: 0}
kinetic_energy: (der(y)^2 + der(a)^2 / 3) / 2
potential_energy: 0.05*step(-y - a) + 0.05*step(a - y)
simulation: {duration: 1.1}

#$ run --no-plots
#? "one after the other" in stderr and near([final.energy.kinetic, final.energy.work], [0.4, 0], 1e-9)
