description: A mass on a line, with a buffer a little beyond its goal at x = 1
parameters: {m: 1, push: 0}
coordinates: {x: 0}
kinetic_energy: m * der(x)^2 / 2
loads:
  motor: {coordinate: x, force: push}
contacts:
  buffer: {gap: 1.1 - x, restitution: 0.5}
