# Statics: a box on four feet holds on any slope up to μ, however it is turned.
parameters: {s: 0.29, yaw: 0.4}
coordinates: {x: 0, y: 0, z: 0.5, R: {orientation: yaw}}
gravity: [10*s,0,-10]
frames: {p: {translate: [x,y,z], rotate: R}, a: {parent: p, translate: [1,0.6,-0.5]}, b: {parent: p, translate: [-1,0.6,-0.5]}, c: {parent: p, translate: [1,-0.6,-0.5]}, d: {parent: p, translate: [-1,-0.6,-0.5]}}
bodies: {p: {mass: 1, inertia: [0.4,0.4,0.7]}}
contacts: {k: {points: [a,b,c,d], planes: [world], normal: z, friction: 0.3}}
simulation: {duration: 0.02}

#$ run --no-plots
#? near(final.x,0) and not events
#$ run --no-plots --set s=0.297
#? near(final.x,0) and not events
#$ run --no-plots --set s=0.299 --set yaw=0
#? near(final.x,0) and not events
#$ run --no-plots --set s=0.3 --set yaw=0
#? near(final.x,0)
