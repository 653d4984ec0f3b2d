# Closed form: the ball keeps its speed as its cord winds round a fixed post, so the free length² falls at 2·r·v.
coordinates: {x: 5, y: {initial: 0.1, rate: -3}}
frames:
  ball: {translate: [x, y]}
bodies:
  ball: {mass: 2}
cables:
  cord: {path: [{winch: world, radius: 0.1, wrap: cw}, {point: ball}]}
simulation: {duration: 40, tolerance: 1e-10}

#$ run --no-plots
#? near([final.cord.length, final.cord.tension], [1, 18], 1e-6)
#$ run --no-plots --duration 50
#? status == 1 and "`ball` has reached the winch" in stderr and near(json.t, 25 / 0.6, 1e-5)
