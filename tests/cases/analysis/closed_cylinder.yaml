# The pressure changes only as the piston moves, so any value is at rest, and the answer must come with a warning.
coordinates: {x: 0}
kinetic_energy: der(x)^2 / 2
springs: {coil: {extension: x, stiffness: 10, damping: 5}}
states: {p: {initial: 0, rate: 100*der(x)}}
loads: {push: {coordinate: x, force: 1 - p}}

#$ equilibrium
#? "`p` kept its starting value" in stderr
