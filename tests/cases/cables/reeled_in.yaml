# Angular momentum: a puck on a cord that a state shortens to half goes round twice as fast, at four times the energy.
coordinates: {x: {initial: 2, rate: -0.1}, y: {initial: 0, rate: 1}}
states:
  paid_out: {initial: 2, rate: -0.1}
frames:
  puck: {translate: [x, y]}
bodies:
  puck: {mass: 1}
cables:
  cord: {path: [{point: world}, {point: puck}], length: paid_out}
simulation: {tolerance: 1e-10}

#$ run --no-plots
#? near([hypot(final.x, final.y), final.cord.tension, final.energy.work], [1, 4, 1.5], 1e-7)
