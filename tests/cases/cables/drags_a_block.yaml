# Closed form: a winch that starts gently drags a stuck block, with the tension 6t + 5.
coordinates: {x: -5, y: 0}
gravity: [0,-10]
frames: {p: {translate: [x,y]}}
bodies: {p: {mass: 1}}
cables: {r: {path: [{point: p},{point: world}], length: 5-t^3}}
contacts: {c: {points: [p], planes: [world], friction: 0.5}}
simulation: {duration: 1}

#$ run --no-plots
#? near([final.r.tension,final.x],[11,-4])
