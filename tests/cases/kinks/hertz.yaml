# Closed form: Hertz's contact lasts 2.9432 times its depth over its speed. The force has no value past the switch.
coordinates: {x: {initial: -1, rate: 1}}
kinetic_energy: der(x)^2 / 2
loads:
  touch: {coordinate: x, force: -1e4 * max(0, x)^1.5}
simulation: {duration: 3}

#$ run --no-plots
#: depth = (5 / 4 / 1e4)**0.4
#? near(final["der(x)"], -1, 1e-7) and near(events[1].t - events[0].t, 2.943275184 * depth, 1e-7)
