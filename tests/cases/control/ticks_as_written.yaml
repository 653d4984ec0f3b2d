# The fourth tick is at the 0.9 that a person writes, not at 3·0.3 = 0.8999999999999999.
coordinates: {x: 0}
kinetic_energy: der(x)^2 / 2
states: {a: 0, n: 0}
events:
  sample: {every: 0.3, set: {a: step(t - 0.9)}}
  count: {every: 0.3, if: t >= 0.9, set: {n: n + 1}}
simulation: {duration: 0.95}

#$ run --no-plots
#? final.a == 1 and final.n == 1
