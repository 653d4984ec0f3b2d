# Closed form: an integrator takes up the weight, and the roots of s³ + 6s² + 11s + ki are −1, −2, −3 at ki = 6.
parameters: {goal: 2, ki: 6}
coordinates: {y: 0}
kinetic_energy: der(y)^2 / 2
potential_energy: 12*y
states:
  sum: {initial: 0, rate: goal - y}
  clock: {initial: 0, rate: 1}
  held: {initial: 5}
loads:
  motor: {coordinate: y, force: 11*(goal - y) - 6*der(y) + ki*sum + held - 5}

#$ equilibrium
#? near([columns.y, columns.sum, columns.clock, columns.held], [2, 2, 0, 5], 1e-11) and json.stable
#$ equilibrium --set ki=70
#? near(columns.y, 2, 1e-11) and not json.stable
#$ linearize --at-equilibrium --input goal
#? json.states == ["y", "der(y)", "sum", "clock", "held"] and near(json.B, [[0], [11], [1], [0], [0]], 1e-12)
#? near(json.eigenvalues, [[0, 0], [0, 0], [-1, 0], [-2, 0], [-3, 0]], 1e-11) and stderr == ""
