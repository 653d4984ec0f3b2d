# A rod of length 1 is driven sideways, and can follow only until t = 1.
coordinates: {x: 0, y: 1}
kinetic_energy: (der(x)^2 + der(y)^2) / 2
constraints: {rod: x^2 + y^2 = 1, drive: x = t}

#$ run --no-plots
#? status == 1 and near(json.t, 1, 1e-4) and "`rod`" in stderr and "`drive`" in stderr
