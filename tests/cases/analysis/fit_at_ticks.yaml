# A logger writes at each tick the force that it has just set: u = −k·v, held for 0.5 s, so v falls by 1 − k/2 a tick.
# The data are that sequence for k = 1, with one time rounded down.
parameters: {k: 0.7}
coordinates: {x: {initial: 0, rate: 1}}
kinetic_energy: der(x)^2 / 2
states: {u: 0}
loads: {motor: {coordinate: x, force: u}}
events: {tick: {every: 0.5, set: {u: -k*der(x)}}}

#$ fit --data {dir}/logged.csv --free k --no-plots
#? near(json.parameters.k, 1, 1e-8) and json.rms < 1e-8
