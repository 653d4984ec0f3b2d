# Closed form: a ball whose event turns it back at half its speed lands at t = 0.5 + 0.5 + 0.25 …, from 1.25 at g = 10.
# A lag with τ = 0.5 rises as 1 − exp(−2t), a counter ticks every 0.07, and a load starts at t = 0.3333.
coordinates: {y: 1.25 + 1e-3, x: 0}
states: {lag: {initial: 0, rate: 2*(1 - lag)}, count: 0}
kinetic_energy: (der(x)^2 + der(y)^2) / 2
potential_energy: 10*y
loads: {push: {coordinate: x, force: step(t - 0.3333)}}
events:
  bounce: {when: y - 1e-3, set: {der(y): -der(y)/2}}
  tick: {every: 0.07, set: {count: count + 1}}
  late: {when: t - 1.3, stop: true, if: count < 100}
simulation: {method: stepping, step: 0.003, duration: 2}

#$ run --no-plots
#? near([it.t for it in events if it.name == "bounce"], [0.5, 1, 1.25], 1e-8) and near(final.t, 1.3, 1e-9)
#? near(final.lag, 1 - exp(-2.6), 1e-5) and final.count == 19 and near(final["der(x)"], 1.3 - 0.3333, 0.002)
#? json.energy_error < 1e-6 and json.warnings == []

#$ run --no-plots --set count=100
#? status == 1 and "`bounce` would fire without end" in stderr
