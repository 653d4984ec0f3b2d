# Closed form: a bead keeps its speed round the corner of a wire, as it would round a small bend.
coordinates: {x: 1}
gravity: [0, -10]
frames:
  bead: {translate: [x, max(2*x, -x/2)]}
bodies:
  bead: {mass: 3}
simulation: {duration: 2}

#$ run --no-plots
#: corner = sqrt(0.5)
#? near([events[0].t, events[0]["der(x)"]], [corner, -sqrt(40 / 1.25)], 1e-8) and json.energy_error < 1e-9
#? near(final.x, -sqrt(32) * (2 - corner) + 2 * (2 - corner)**2, 1e-8)
