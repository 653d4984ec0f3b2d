# Closed form: a relay of 1 with a feed-forward of t is limited to ±2, against a load of t + 0.5. The limit cuts in on
# one side of the surface at t = 1, and the relay holds on until the load is 2, at t = 1.5. The far side has the weight
# w with 2·w + (t − 1)·(1 − w) = t + 0.5, so the mean sign at t = 1.25 is 5/7.
parameters: {start: 0.1}
coordinates: {x: {initial: 0, rate: start}}
kinetic_energy: der(x)^2 / 2
definitions: {limited: "max(-2, min(2, t - sign(der(x))))"}
loads:
  motor: {coordinate: x, force: limited}
  load: {coordinate: x, force: -t - 0.5}
outputs: {relay: -sign(der(x)), command: limited}
simulation: {duration: 2.5, sample: 0.25}

#$ run --no-plots
#? near([of("slip")[0].t, final["der(x)"], at(1.25).relay, at(1.25).command], [1.5, -0.5, 5/7, 1.75], 1e-9)
#$ run --no-plots --set start=-0.1
#? near([of("slip")[0].t, final["der(x)"], at(1.25).relay, at(1.25).command], [1.5, -0.5, 5/7, 1.75], 1e-9)
