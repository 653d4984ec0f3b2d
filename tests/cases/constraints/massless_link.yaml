# Closed form: a coordinate with no inertia is fine where a constraint ties it. x″ = −x/4.
coordinates: {x: 1, y: {guess: 0}}
kinetic_energy: der(x)^2 / 2
potential_energy: y^2 / 2
constraints: {lever: x = 2*y}
simulation: {duration: 4, tolerance: 1e-10}

#$ run --no-plots
#? near([final.x, final.lever.force], [cos(2), -cos(2) / 4], 1e-9)
