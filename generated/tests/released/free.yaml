description: A mass on a spring, pushed through a table and a switch
parameters: {k: 4, h: 2}
coordinates: {x: 1}
kinetic_energy: der(x)^2 / 2
potential_energy: k * x^2 / 2
tables:
  ramp: {points: [[0, 0], [1, h], [2, h]], interpolation: linear, beyond: hold}
loads:
  push: {coordinate: x, force: ramp(t) + abs(der(x))}
