# Closed form: a follower leaves its cam where that falls at g. Each release leaves a gap that is long only rounding.
coordinates: {y: {initial: 0, rate: 2}}
gravity: [0,-10]
frames: {p: {translate: [0,y]}}
bodies: {p: {mass: 1}}
contacts: {c: {gap: y-0.2*sin(10*t), restitution: 0}}
simulation: {duration: 3}

#$ run --no-plots --duration 50
#? near(of("release")[0].t,pi/60)
