# By hand, from linear.bus: 4500, 4500 and 450 N/mm; 45000, 45000 and 800 N·mm/deg. The weight acts along z.
coordinates: {x: 0.004, y: 0, z: 0.02, R: {orientation: [{z: 0.3}, {x: -0.2}]}}
gravity: [0, 0, -9]
frames:
  part: {translate: [x, y, z], rotate: R}
bodies:
  part: {mass: 100, inertia: [2, 3, 1]}
bushings:
  mount: {frames: [part, world], file: ../bushings/linear.bus}

#$ equilibrium
#? near([columns.x, columns.z, columns.R.qw, columns.mount.FZ], [0, -0.002, 1, 900], 1e-12) and json.stable
#$ linearize --at-equilibrium
#: squares = [0.8 * 180 / pi, 45 * 180 / pi / 3, 45 * 180 / pi / 2, 4500, 45000, 45000]
#? near(json.frequencies_hz, [sqrt(square) / (2*pi) for square in squares], 1e-10) and stderr == ""
