# On u + v = 3 the energy is least where u³ + u = v.
coordinates: {x: 0, y: 0}
kinetic_energy: der(x)^4/4 + der(x)^2/2 + der(y)^2/2
constraints: {drive: der(x) + der(y) = 3}

#$ eval
#: u = columns["der(x)"]
#? near([u**3 + u, 3 - u], [columns["der(y)"], columns["der(y)"]], 1e-12)
