# Closed form: a block leaves a shaken table when that falls faster than g, however briefly.
parameters: {over: 1.0001}
coordinates: {y: 0}
gravity: [0, -10]
frames:
  table: {translate: [0, over * 0.1 * (1 - cos(10*t))]}
  block: {translate: [0, y]}
bodies:
  block: {mass: 2}
contacts:
  top: {points: [block], planes: [table], restitution: 0}
simulation: {duration: 0.6}

#$ run --no-plots
#? near(of("release")[0].t, (pi - acos(1 / 1.0001)) / 10, 1e-7) and len(of("rest")) == 1
#$ run --no-plots --set over=0.9999
#? len(events) == 0
