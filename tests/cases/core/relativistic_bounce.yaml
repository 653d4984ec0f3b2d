# Closed form: a bounce gives back e² of the kinetic energy, for any Lagrangian, and at a graze too.
parameters: {e: 0.5, speed: 0.99}
coordinates: {x: {initial: 0, rate: speed}}
kinetic_energy: -sqrt(1 - der(x)^2)
contacts:
  mirror: {gap: speed - x, restitution: e}
simulation: {duration: 2}

#$ run --no-plots
#? near(1 / sqrt(1 - final["der(x)"]**2) - 1, (1 / sqrt(1 - 0.99**2) - 1) / 4, 1e-10) and json.energy_error < 1e-12
#$ run --no-plots --set speed=1e-6 --set e=1
#? near(1e6 * final["der(x)"], -1, 1e-10)
