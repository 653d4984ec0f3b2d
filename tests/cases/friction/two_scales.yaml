# Closed form: a milligram slips at its own limit, beside ten tonnes on the same floor.
coordinates: {X: 0, Y: 0, x: 0, y: 0}
gravity: [0,-10]
frames: {A: {translate: [X,Y]}, B: {translate: [x,y]}}
bodies: {A: {mass: 1e4}, B: {mass: 1e-6}}
loads: {l: {frame: B, force: [1e-6*t,0]}, u: {frame: B, force: [0,2e-5*step(t-4)]}}
contacts: {c: {points: [A,B], planes: [world], friction: 0.2}}
simulation: {duration: 5}

#$ run --no-plots
#? near([of("slip")[0].t,final.y],[2,5])
