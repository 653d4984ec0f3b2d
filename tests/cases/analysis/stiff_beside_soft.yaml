# Closed form: the two coordinates are not coupled, so each mode moves one; their rates are √(1e9/1e-6) and ±0.01.
coordinates: {x: 0, y: 0}
kinetic_energy: 1e-6 * der(x)^2 / 2 + 1e3 * der(y)^2 / 2
potential_energy: 1e9 * x^2 / 2 - 0.1 * y^2 / 2

#$ linearize
#? [[share["name"] for share in mode["shape"]] for mode in json.modes] == [["y"], ["y"], ["x"]]
#? near([mode["eigenvalue"][0] for mode in json.modes], [-0.01, 0.01, 0], 1e-12)
