# Closed form: snaps that die out end at t₁·(1 + e)/(1 − e).
coordinates: {y: -1}
gravity: [0,-10]
frames: {p: {translate: [0,y]}}
bodies: {p: {mass: 1}}
cables: {c: {path: [{point: world},{point: p}], length: 2, restitution: 0.5}}
simulation: {duration: 3}

#$ run --no-plots
#? near(events[-1].t,3*sqrt(.2)) and near([final.y,final.c.tension],[-2,10])
