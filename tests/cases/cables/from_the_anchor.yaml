# Closed form: a slack cord whose ends start together has no direction, and needs none. The damping ends the swing.
coordinates: {x: 0, y: 0}
gravity: [0, -10]
frames:
  jumper: {translate: [x, y]}
bodies:
  jumper: {mass: 1}
cables:
  cord: {path: [{point: world}, {point: jumper}], length: 2, stiffness: 100, damping: 5}
simulation: {duration: 20}

#$ run --no-plots
#? near([of("taut")[0].t, final.y], [sqrt(0.4), -2.1], 1e-7) and all(row.cord.tension >= 0 for row in rows)
