# By hand: a charge in a magnetic field, on a spring. A load cancels the spring, so it circles at the cyclotron frequency.
parameters: {m: 2, field: 4, k: 3, twice: 2*k}
coordinates: {x: {initial: 1, rate: 0}, y: {initial: 0, rate: -2}}
lagrangian: m*(der(x)^2 + der(y)^2)/2 + field*x*der(y) - k*x^4
springs: {coil: {extension: y - 1, stiffness: twice}}
definitions: {pull: "diff(energy.potential, y)"}
loads:
  one: {coordinate: x, force: "diff(energy.potential, x)"}
  two: {coordinate: y, force: pull}
outputs:
  p: momentum(y)
  mass: "diff(momentum(y), der(y))"
  by_k: "diff(energy.potential, k)"
  side: "diff(abs(x)*k, x)"

#$ run --no-plots --duration 1
#? near([final.x, final.y, final.p, final.mass], [cos(2), -sin(2), 0, 2])
#? near([final.energy.potential, final.by_k, final.side], [3 * cos(2)**4 + 3 * (sin(2) + 1)**2, cos(2)**4 + (sin(2) + 1)**2, -3])
#? near(final.energy.kinetic, 4 - 8 * cos(2)**2)
#$ eval --set k=0.7 --set y=4
#? near(columns.by_k, 1 + 9)
#$ eval --set twice=5 --set y=4
#? near(columns.by_k, 1)
