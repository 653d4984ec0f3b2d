# An integrator starts wound up past its actuator's limit. At rest its rate 0.2 − x is 0, and it pushes with k·x.
# A goal out of reach leaves it at its limit of 5. The two meters act on nothing.
parameters: {goal: 0.2}
coordinates: {x: 0}
kinetic_energy: der(x)^2 / 2
springs: {coil: {extension: x, stiffness: 10, damping: 5}}
states:
  z: {initial: 9, rate: goal - x}
  meter: {initial: 0, rate: x}
  total: {initial: 0, rate: meter}
loads: {drive: {coordinate: x, force: "max(-5, min(5, z))"}}

#$ equilibrium
#? near([columns.x, columns.z], [0.2, 2], 1e-9) and "warning" not in stderr
#$ equilibrium --set goal=1
#? near(columns.x, 0.5, 1e-9) and "`z` does not come to rest" in stderr
