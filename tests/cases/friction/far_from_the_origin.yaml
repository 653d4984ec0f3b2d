# Closed form: bounces end at their limit time also where positions are coarsely rounded.
coordinates: {y: 6.4e6+5, x: {initial: 1e6, rate: 1}}
gravity: [0,-10]
frames: {p: {translate: [x,y]}, F: {translate: [0,6.4e6]}}
bodies: {p: {mass: 1}}
contacts: {c: {points: [p], planes: [F], restitution: 0.5, friction: 0.001}}
simulation: {duration: 5}

#$ run --no-plots
#? near(of("rest")[0].t,3,1e-5) and near(final["der(x)"],.95,1e-5)
