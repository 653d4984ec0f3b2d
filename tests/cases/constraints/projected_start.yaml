# Closed form: a clutch closes on two wheels, which keep their momentum.
coordinates: {a: {initial: 0, rate: 4}, b: 0}
kinetic_energy: (der(a)^2 + 3 * der(b)^2) / 2
constraints: {clutch: der(a) = der(b)}
simulation: {start: project}

#$ eval
#? near([columns["der(a)"], columns["der(b)"], columns.energy.work], [1, 1, 0], 1e-12)
