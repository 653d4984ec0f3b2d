# An oscillator of 1e-11 m against a wall lies below the thresholds of contact, and the run must say so.
coordinates: {x: 1e-11}
frames: {p: {translate: [x,0]}}
bodies: {p: {mass: 1e-26}}
springs: {s: {extension: x, stiffness: 100}}
contacts: {c: {gap: x}}
simulation: {duration: 1e-12}

#$ run --no-plots
#? "too small" in json.warnings[0]
