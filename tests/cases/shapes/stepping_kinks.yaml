# Closed form: a step of 1.5 in the potential slows a unit mass from 2 to 1, and turns one back that has a speed of 1.
# A drive that stops at t = 0.4567 leaves its slide there.
parameters: {v: 2}
coordinates: {x: {initial: -0.3001, rate: v}, slide: {initial: 0, rate: 1}}
kinetic_energy: (der(x)^2 + der(slide)^2) / 2
potential_energy: 1.5*step(x)
constraints: {drive: "slide = min(t, 0.4567)"}
simulation: {method: stepping, step: 0.01, duration: 1}

#$ run --no-plots
#? near([final.x, final["der(x)"], final.slide], [1 - 0.15005, 1, 0.4567], 1e-8) and json.energy_error < 1e-8

#$ run --no-plots --set v=1
#? near([final.x, final["der(x)"]], [0.3001 - 1, -1], 1e-8)
