# Closed form: between 1 and 2, heating towards 3 and cooling towards 0 each take log 2.
coordinates: {x: 0}
kinetic_energy: der(x)^2 / 2
states: {heat: {initial: 1, rate: 3*on - heat}, on: {initial: 1}}
events:
  hot: {when: heat - 2, direction: rising, set: {on: 0}}
  cold: {when: heat - 1, direction: falling, set: {on: 1}}
simulation: {duration: 5, tolerance: 1e-10}

#$ run --no-plots
#? near([event.t for event in events], [log(2) * k for k in range(1, 8)], 1e-9)
#$ run --no-plots --method implicit
#? near([event.t for event in events], [log(2) * k for k in range(1, 8)], 1e-9)
