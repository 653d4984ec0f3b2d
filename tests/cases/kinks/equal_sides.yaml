# Until t = 1 the two sides of the minimum are both 0.5, but for rounding. After that the first is 1.5 − t.
coordinates: {x: {initial: 0, rate: 1}}
kinetic_energy: der(x)^2 / 2
states:
  area: {initial: 0, rate: "min(1 - (t - 0.5) - max(0, 1 - t), 0.5)"}
simulation: {duration: 3}

#$ run --no-plots --method implicit
#? near(final.area, 0.5 - 1, 1e-9)
