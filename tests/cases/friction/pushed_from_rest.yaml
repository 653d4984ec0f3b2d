# Closed form: a wall that starts gently pushes a stuck block, with the force 6t + 5.
coordinates: {x: 0}
gravity: [0,-10]
frames: {p: {translate: [x,0]}}
bodies: {p: {mass: 1}}
contacts: {c: {gap: x-t^3, restitution: 0}}
frictions: {f: {frame: p, along: world, coulomb: 0.5, law: stick}}
outputs: {N: c.force}
simulation: {duration: 1}

#$ run --no-plots
#? near([final.N,final.x],[11,1])
