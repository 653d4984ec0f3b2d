# Closed form: while it slides, bouncing or not, friction takes μ·g·t of its speed.
coordinates: {y: 1, x: {initial: 0, rate: 10}}
gravity: [0,-10]
frames: {p: {translate: [x,y]}}
bodies: {p: {mass: 1}}
contacts: {c: {points: [p], planes: [world], restitution: 0.5, friction: 0.1}}
simulation: {duration: 12, tolerance: 1e-10}

#$ run --no-plots
#? near(at(6)["der(x)"],4,1e-8)
