# Utkin's example: neither surface attracts alone, but |a| + |b| falls at the rate 2, so the spiral ends at t = 1.
# From t = 2 a disturbance d = t − 2 is balanced by the signs d/5 and −2d/5, until the second is −1 at t = 4.5.
coordinates: {x: 0}
kinetic_energy: der(x)^2 / 2
states:
  a: {initial: 1.5, rate: "-sign(a) + 2*sign(b) + max(0, t - 2)"}
  b: {initial: 0.5, rate: -2*sign(a) - sign(b)}
outputs: {u: sign(a), w: sign(b)}
simulation: {duration: 5, sample: 0.1}

#$ run --no-plots
#? near([at(1.5).a, at(1.5).b, at(4).a, at(4).b, at(4).u, at(4).w], [0, 0, 0, 0, 0.4, -0.8], 1e-10)
#? near(of("stick")[-1].t, 1, 1e-7) and near(of("slip")[-1].t, 4.5, 1e-10)
#? near([final.a, final.b, final.u], [0, -0.25, 1], 1e-9)
