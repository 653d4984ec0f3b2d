# Closed form: over a step in the potential the motion refracts, keeping its momentum along the step; or it bounces.
parameters: {height: 1}
coordinates: {x: {initial: -1, rate: 2}, y: {initial: 0, rate: 1}}
kinetic_energy: (der(x)^2 + der(y)^2) / 2
potential_energy: height * step(x)
simulation: {duration: 1}

#$ run --no-plots
#? near([final.x, final["der(x)"], final["der(y)"], final.energy.work], [sqrt(2) / 2, sqrt(2), 1, 0], 1e-9)
#$ run --no-plots --set height=3
#? near([final.x, final["der(x)"], final.y], [-1, -2, 1], 1e-9) and json.energy_error < 1e-12
