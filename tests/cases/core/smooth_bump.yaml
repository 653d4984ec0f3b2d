# Geometry: a smooth bump, met after a long free flight, is struck once.
coordinates: {x: {initial: 0, rate: 1}, y: 0.5}
frames: {p: {translate: [x,y]}}
bodies: {p: {mass: 1}}
contacts: {c: {gap: y-exp(-((x-37)/0.2)^2)}}
simulation: {duration: 100}

#$ run --no-plots
#? json.impacts==1
