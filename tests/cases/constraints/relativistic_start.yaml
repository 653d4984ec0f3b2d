# A plastic jump onto x = 0 keeps the momentum along y, 0.6/√0.28, which at rest in x belongs to the speed 0.75.
coordinates: {x: {initial: 0, rate: -0.6}, y: {initial: 0, rate: 0.6}}
kinetic_energy: -sqrt(1 - der(x)^2 - der(y)^2)
constraints: {rail: x = 0}
simulation: {start: project}

#$ eval
#? near([columns["der(x)"], columns["der(y)"]], [0, 0.75], 1e-12)
