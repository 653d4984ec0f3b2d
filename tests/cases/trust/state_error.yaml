# States have no energy to audit, so their error is reported by itself. It must follow the tolerance, and be of the
# order of the true error. Closed form: z = (sin(w·t) − w·cos(w·t) + w·exp(−t)) / (1 + w²).
parameters: {w: 30}
coordinates: {x: 0}
kinetic_energy: der(x)^2 / 2
states: {z: {initial: 0, rate: sin(w * t) - z}}

#$ run --no-plots --tolerance 1e-4
#: error = lambda row: abs(row.z * 901 - (sin(30 * row.t) - 30 * cos(30 * row.t) + 30 * exp(-row.t))) / 60
#? 0.1 * max(map(error, rows)) < json.state_error and json.state_error < 1e-2 and json.warnings == []
#$ run --no-plots --tolerance 1e-10
#? 0.1 * max(map(error, rows)) < json.state_error and json.state_error < 1e-8 and json.warnings == []
