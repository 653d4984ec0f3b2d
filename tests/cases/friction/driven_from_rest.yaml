# Closed form: a drive that starts gently drags a stuck block, with the force m·a + μ·m·g.
coordinates: {x: 0, y: 0}
gravity: [0,-10]
frames: {p: {translate: [x,y]}}
bodies: {p: {mass: 1}}
constraints: {d: "x = max(0,t-1)^3"}
contacts: {c: {points: [p], planes: [world], friction: 0.5}}
simulation: {duration: 2}

#$ run --no-plots
#? near(final.d.force,11)
