# Closed form: an oscillator of 1e-11 m rebounds from a wall at its centre, so x = x₀·|cos ωt|, with ω = 1e14.
coordinates: {x: 1e-11}
frames: {p: {translate: [x,0]}}
bodies: {p: {mass: 1e-26}}
springs: {s: {extension: x, stiffness: 100}}
contacts: {c: {gap: x}}
simulation: {duration: 1e-12}

#$ run --no-plots
#? near(final.x * 1e11, abs(cos(100))) and json.impacts == 32 and not json.warnings
