# At t = 1 a sign and the minimum that holds it switch together, and the table's argument goes on as 2t − 2.5.
# The area is −0.75 while the table holds, and −0.25 on its slope.
coordinates: {x: {initial: 0, rate: 1}}
kinetic_energy: der(x)^2 / 2
tables: {dead_zone: {points: [[-1, -1], [0, 0], [0.5, 0], [1, 1]], interpolation: linear, beyond: hold}}
states:
  area: {initial: 0, rate: "dead_zone(min(sign(x*x - 1), 2*t - 3) + 0.5)"}
simulation: {duration: 1.4}

#$ run --no-plots
#? near(final.area, -1, 1e-9)
