# Closed form: when its support starts at once, a free slider keeps its momentum and stays behind.
coordinates: {x: 0}
frames:
  rail: {translate: [2 * max(0, t - 1), 0]}
  slider: {parent: rail, translate: [x, 0]}
bodies:
  slider: {mass: 3}
outputs: {place: slider.x}
simulation: {duration: 2}

#$ run --no-plots
#? near([final.place, final["der(x)"]], [0, -2], 1e-9) and json.energy_error < 1e-12
