# Closed form: slip at t = 2 and release at t = 4, whatever the mass.
parameters: {m: 1e-9}
coordinates: {x: 0, y: 0, v: 0}
gravity: [0,-10]
frames: {B: {translate: [x,y]}, C: {translate: [0,v]}}
bodies: {B: {mass: m}, C: {mass: m}}
loads: {l: {frame: B, force: [m*t,0]}, u: {frame: C, force: [0,2.5*m*t]}}
contacts: {c: {points: [B,C], planes: [world], friction: 0.2}}
simulation: {duration: 5}

#$ run --no-plots
#? near([of("slip")[0].t,of("release")[0].t],[2,4])
#$ run --no-plots --set m=1e-12
#? near([of("slip")[0].t,of("release")[0].t],[2,4])
#$ run --no-plots --set m=1e-16
#? near([of("slip")[0].t,of("release")[0].t],[2,4])
