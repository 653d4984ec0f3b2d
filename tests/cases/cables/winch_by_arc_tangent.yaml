# The drum turns at 100 rad/s, by an angle that jumps at ±π, and so winds in 1 m each second.
coordinates: {y: {initial: -100, rate: 1}}
gravity: [0, -10]
frames:
  drum: {rotate: "atan2(sin(100*t), cos(100*t))"}
  load: {translate: [0.01, y]}
bodies: {load: {mass: 1}}
cables: {rope: {path: [{point: load}, {winch: drum, radius: 0.01, wrap: ccw}]}}
simulation: {duration: 1}

#$ run --no-plots
#? near([final.y, final.rope.tension], [-99, 10], 1e-9)
