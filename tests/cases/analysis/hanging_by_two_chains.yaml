# Closed form: two inextensible cables, slack at the start, hold a weight in a 3-4-5 triangle; it swings across their plane.
coordinates: {x: 1, y: 0.5, z: 1}
gravity: [0, 0, -10]
frames:
  left: {translate: [-3, 0, 0]}
  right: {translate: [3, 0, 0]}
  weight: {translate: [x, y, z]}
bodies:
  weight: {mass: 8}
cables:
  a: {path: [{point: left}, {point: weight}], length: 5}
  b: {path: [{point: right}, {point: weight}], length: 5}
  idle: {path: [{point: world}, {point: weight}], length: 4.5}

#$ equilibrium
#? near([columns.x, columns.y, columns.z], [0, 0, -4], 1e-11) and json.stable
#? near([columns.a.tension, columns.b.tension, columns.idle.tension], [50, 50, 0], 1e-10)
#$ linearize --at-equilibrium
#? json.states == ["y", "der(y)"] and near(json.frequencies_hz, [sqrt(2.5) / (2*pi)], 1e-11)
