# Closed form: V = x⁴ + b·x²y² + y⁴ rises along both axes, and along x = y it is (2 + b)·x⁴.
parameters: {b: -3}
coordinates: {x: 0, y: 0}
kinetic_energy: (der(x)^2 + der(y)^2) / 2
potential_energy: x^4 + b * x^2 * y^2 + y^4

#$ equilibrium
#? not json.stable
#$ equilibrium --set b=-1
#? json.stable
