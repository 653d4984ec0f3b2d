# Closed form: a box on four feet holds a growing torque until all four slip, at t = 2√2.
coordinates: {x: 0, y: 0, z: 0.5, R: {orientation: 0.3}}
gravity: [0,0,-10]
frames: {p: {translate: [x,y,z], rotate: R}, a: {parent: p, translate: [1,1,-0.5]}, b: {parent: p, translate: [-1,1,-0.5]}, c: {parent: p, translate: [1,-1,-0.5]}, d: {parent: p, translate: [-1,-1,-0.5]}}
bodies: {p: {mass: 1, inertia: [0.4,0.4,0.7]}}
loads: {l: {frame: p, torque: t}}
contacts: {k: {points: [a,b,c,d], planes: [world], normal: z, friction: 0.2}}
simulation: {duration: 4}

#$ run --no-plots
#? near(final.R.wz,(4-2*sqrt(2))**2/1.4)
