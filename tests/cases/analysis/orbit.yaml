# Closed form: a nearly circular orbit swings in radius once a turn, however slow that is.
parameters: {turning: sqrt(1.327e20 / 1.5e11^3)}
coordinates: {r: 1.5e11, phi: {initial: 0, rate: turning}}
kinetic_energy: (der(r)^2 + r^2 * der(phi)^2) / 2
potential_energy: -1.327e20 / r

#$ linearize
#? near([2 * pi * f / sqrt(1.327e20 / 1.5e11**3) for f in json.frequencies_hz], [1], 1e-10) and stderr == ""
