# By hand: a tick and two crossings at one instant all see the values from before it, so a and b swap.
coordinates: {x: {initial: 0, rate: 2}}
kinetic_energy: der(x)^2 / 2
states: {a: {initial: 1}, b: {initial: 2}, seen: {initial: 0}}
events:
  first: {when: x - 0.6, set: {a: b}}
  second: {when: t - 0.3, set: {b: a}}
  tick: {every: 0.1, if: t > 0.25 and t < 0.35, set: {seen: 10*a + b}}
simulation: {duration: 1}

#$ run --no-plots
#? [final.a, final.b, final.seen] == [2, 1, 12] and len(events) == 3
