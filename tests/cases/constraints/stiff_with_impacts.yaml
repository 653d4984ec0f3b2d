# Closed form: a speck on a stiff mount does not change how a bob swings and bounces.
coordinates: {x: {initial: 0, rate: 1}, y: -1, rider: {initial: 0, rate: 1}}
kinetic_energy: (der(x)^2 + der(y)^2) / 2 + 1e-9 * der(rider)^2 / 2
constraints: {rod: x^2 + y^2 = 1}
springs:
  mount: {extension: rider - x, stiffness: 1, damping: 1e-2}
contacts: {wall: {gap: 0.5 - x}}
simulation: {duration: 2}

#$ run --no-plots
#? near(final.x, sin(pi / 3 - 2), 1e-6) and "implicit" in json.method and json.steps < 500
