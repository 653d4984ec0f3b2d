# Closed form: what nothing restores stays where it starts; V = x⁴ is stable and V = −x⁴ is not, with no linear term.
parameters: {quartic: 1, weight: 0}
coordinates: {x: 7, theta: 0.6, s: 0}
gravity: [0, -10]
frames:
  cart: {translate: [x, 0]}
  pole: {parent: cart, rotate: theta}
bodies:
  cart: {mass: 2}
  pole: {mass: 1, center: [0, -0.5]}
kinetic_energy: der(s)^2 / 2
potential_energy: quartic * s^4 + weight * s

#$ equilibrium --set s=0.5
#? columns.x == 7 and near(columns.theta, 0, 1e-12) and near(columns.s, 0, 1e-4) and json.stable
#$ equilibrium --set quartic=-1
#? columns.s == 0 and not json.stable
#$ equilibrium --set quartic=0 --set weight=1e-3
#? status == 1 and "`s` does not come to rest" in stderr
#$ linearize --at-equilibrium
#? near(json.frequencies_hz, [sqrt(30) / (2*pi)], 1e-12) and json.eigenvalues[:4] == [[0, 0]] * 4
