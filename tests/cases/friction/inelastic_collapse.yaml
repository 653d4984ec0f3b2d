# Closed form: below e = 7 − 4√3, three balls meet infinitely often and go on together, with their momentum.
coordinates: {a: {initial: -1, rate: 2}, b: 0, c: {initial: 1.3, rate: -1}}
kinetic_energy: (der(a)^2 + der(b)^2 + der(c)^2) / 2
contacts:
  left: {gap: b - a, restitution: 0.05}
  right: {gap: c - b, restitution: 0.05}
simulation: {duration: 5}

#$ run --no-plots
#? near([final["der(a)"], final["der(b)"], final["der(c)"]], [1 / 3, 1 / 3, 1 / 3], 1e-6) and json.min_gap > -1e-9
