# Closed form: the preload that makes a spring rest at a given height is m·g + k·height.
parameters: {preload: {guess: 0}}
coordinates: {y: {guess: 0}}
kinetic_energy: der(y)^2
potential_energy: 20*y + 50*y^2 - preload*y
targets: [y = 0.3]
simulation: {start: equilibrium, duration: 1}

#$ run --no-plots
#? near([final.y, final.preload], [0.3, 50], 1e-9)
