# Closed form: the heavier mass falls at g/3 and pulls the lighter one up to the ring, 1.5 m away.
coordinates: {a: -1.5, b: -1}
gravity: [0, -9]
frames:
  light: {translate: [0, a]}
  heavy: {translate: [0, b]}
bodies: {light: {mass: 1}, heavy: {mass: 2}}
cables:
  cord: {path: [{point: light}, {ring: world}, {point: heavy}]}

#$ run --no-plots
#? status == 1 and "`light` and the ring `world` meet" in stderr and near(json.t, 1, 1e-3)
