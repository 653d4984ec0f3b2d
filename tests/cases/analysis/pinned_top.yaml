# Closed form: a body pinned above its centre hangs below the pin, and swings at √(m·g·l/(I + m·l²)) about each axis.
coordinates: {x: {guess: 0}, y: {guess: 0}, z: {guess: 0}, R: {orientation: [{z: 0.3}, {x: 1.1}, {y: 0.5}]}}
gravity: [0, 0, -10]
frames:
  body: {translate: [x, y, z], rotate: R}
  tip: {parent: body, translate: [0, 0, 0.5]}
bodies:
  body: {mass: 2, inertia: [0.3, 0.5, 0.4]}
constraints:
  pin: {coincide: [tip, world]}
  again: {coincide: [tip, world]}

#$ equilibrium
#? near([columns.x, columns.y, columns.z, columns.pin.fz], [0, 0, -0.5, 10], 1e-11) and json.stable
#$ linearize --at-equilibrium
#? json.states == ["R.rx", "R.ry", "R.rz", "R.wx", "R.wy", "R.wz"]
#? near(json.frequencies_hz, [sqrt(10) / (2*pi), sqrt(10 / 0.8) / (2*pi)], 1e-11)
