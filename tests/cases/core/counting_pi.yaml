# Closed form (Galperin): with masses of 1 and 100³, the impacts count the digits of π.
coordinates: {small: 1, large: {initial: 2, rate: -1}}
kinetic_energy: (der(small)^2 + 1e6 * der(large)^2) / 2
contacts:
  wall: {gap: small}
  between: {gap: large - small}
simulation: {duration: 1000}

#$ run --no-plots
#? json.impacts == 3141 and json.energy_error < 1e-12
