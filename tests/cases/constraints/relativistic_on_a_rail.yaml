# An elastic impact reverses the speed along the rail. Any other keeps e² of the kinetic energy.
parameters: {e: 1}
coordinates: {x: {initial: 0, rate: -0.5}, y: {initial: 0, rate: 0.5}, z: {initial: 0, rate: -0.5}}
kinetic_energy: -sqrt(1 - der(x)^2 - der(y)^2 - der(z)^2)
constraints: {rail: x = z}
contacts: {wall: {gap: x + 0.5, restitution: e}}
simulation: {duration: 2}

#$ run --no-plots
#? near([final["der(x)"], final["der(y)"]], [0.5, 0.5], 1e-9)
#$ run --no-plots --set der(y)=0 --set e=0.5
#: energy = 1 + 0.25 * (1/sqrt(0.5) - 1)
#? near(final["der(x)"], sqrt((1 - 1/energy**2) / 2), 1e-9)
