# Each guard comes down to zero at t = 1 and stays there, so from then on its sign is 0 and its step is 1.
# The fuel stops only because its own step does, which must then stay 0.
coordinates: {x: 0}
kinetic_energy: der(x)^2 / 2
tables: {fade: {points: [[0, 1], [1, 0]], beyond: hold}}
states:
  a: {initial: 0, rate: "sign(max(0, 1 - t))"}
  b: {initial: 0, rate: "step(max(0, 1 - t))"}
  c: {initial: 0, rate: sign(fade(t))}
  d: {initial: 0, rate: "step(1 - min(t, 1))"}
  dead_zone: {initial: 0, rate: "sign(max(0, abs(t - 1.25) - 0.25) * sign(t - 1.25))"}
  fuel: {initial: 1, rate: -step(fuel)}
simulation: {duration: 3}

#$ run --no-plots
#? near([final.a, final.b, final.c, final.d, final.dead_zone, final.fuel], [1, 3, 1, 3, 0.5, 0], 1e-9)
#$ run --no-plots --method implicit
#? near([final.a, final.b, final.c, final.d, final.dead_zone, final.fuel], [1, 3, 1, 3, 0.5, 0], 1e-7)
