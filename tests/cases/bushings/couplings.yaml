# Uneven, lopsided curves between two moving frames. Values: an independent calculation with SciPy's Akima.
# untidy.bus is progressive.bus in inches, pounds and radians, as a person might save it.
coordinates:
  x: {initial: -0.003, rate: 0.02}
  y: 0.004
  z: {initial: -0.002, rate: -0.05}
  R: {orientation: [{x: 0.05}, {y: -0.12}, {z: 0.2}], rate: [0.3, -0.2, 0.5]}
  swing: {initial: 0.4, rate: 0.7}
frames:
  carrier: {rotate: {y: swing}}
  seat: {parent: carrier, translate: [0.3, 0, 0.1]}
  part: {parent: seat, translate: [x, y, z], rotate: R}
bodies:
  carrier: {mass: 5, inertia: 0.5}
  part: {mass: 2, inertia: [0.02, 0.03, 0.04], center: [0.01, 0, 0.02]}
bushings:
  box: {frames: [part, seat], file: progressive.bus}
  tube: {frames: [part, seat], file: progressive.bus, coupling: cylindrical}
  ball: {frames: [part, seat], file: progressive.bus, coupling: 3}
  same: {frames: [part, seat], file: untidy.bus}

#$ eval
#: load = lambda name: [columns[name + "." + k] for k in ("FX", "FY", "FZ", "MX", "MY", "MZ")]
#? near(load("box"), [922.062307027, -965.338264213, 206.808599956, -3.05199296218, 5.57282524053, -2.53525743822], 1e-9)
#? near(load("tube"), [1017.23752018, -1108.75147388, 206.808599956, -3.35914726631, 5.61696511521, -2.53525743822], 1e-9)
#? near(load("ball"), [1048.72209809, -1168.40091694, 303.446515846, -4.27635685124, 6.48925128748, -2.92188714825], 1e-9)
#? near(load("same"), load("box"), 1e-7)
#? near(json.accelerations, [2025.24287, -2214.52579, 373.140319, -5332.79475, -755.480443, 956.308686, -264.100088], 1e-6)
