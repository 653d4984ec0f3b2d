# An integrator starts wound up past its actuator's limit. At rest its rate 0.2 − x is 0, and it pushes with k·x.
parameters: {goal: 0.2}
coordinates: {x: 0}
kinetic_energy: der(x)^2 / 2
springs: {coil: {extension: x, stiffness: 10, damping: 5}}
states: {z: {initial: 9, rate: goal - x}}
loads: {drive: {coordinate: x, force: "max(-5, min(5, z))"}}

#$ equilibrium
#? near([columns.x, columns.z], [0.2, 2], 1e-9)
#$ equilibrium --set goal=1
#? status == 1 and "`z`" in stderr
