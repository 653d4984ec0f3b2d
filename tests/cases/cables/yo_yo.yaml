# Closed form: a = g / (1 + J/(m·r²)). The drum moves, and turns 150 times.
coordinates: {x: 0.01, y: -0.1, spin: 0}
gravity: [0, -10]
frames:
  disc: {translate: [x, y], rotate: spin}
bodies:
  disc: {mass: 1, inertia: 0.005}
cables:
  string: {path: [{point: world}, {winch: disc, radius: 0.01, wrap: ccw}]}

#$ run --no-plots
#? near([final.x, final.y, final.spin, final.string.tension], [0.01, -0.1 - 500 / 51, -50000 / 51, 500 / 51], 1e-8)
