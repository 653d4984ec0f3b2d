# Closed form: a slow mass meets the first crest of a buzzing wall that reaches it.
coordinates: {x: {initial: 50.0154, rate: -1}}
kinetic_energy: der(x)^2 / 2
contacts:
  wall: {gap: x - 0.01 * sin(400*pi*t)}
simulation: {duration: 60}

#$ run --no-plots
#? 50.0054 < events[0].t < 50.00625 and json.min_gap > -1e-9
