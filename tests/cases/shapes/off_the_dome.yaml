# Closed form: a ball that rolls off a rough dome, from the angle a, leaves it where cos θ = (10/17)·cos a.
parameters: {a: 0.2}
coordinates: {x: 1.1*sin(a)*0.6, y: 1.1*sin(a)*0.8, z: 1.1*cos(a), R: {orientation: 0}}
gravity: [0, 0, -10]
frames: {dome: {shape: {sphere: 1}}, ball: {translate: [x, y, z], rotate: R, shape: {sphere: 0.1}}}
bodies: {ball: {density: 1000}}
contacts: {roll: {shapes: [ball, dome], friction: 1e7, restitution: 0}}
states: {left: 0}
events: {leaving: {after: roll.release, set: {left: z}, stop: true}}
simulation: {duration: 3}

#$ run --no-plots
#? near(final.left, 1.1 * 10 / 17 * cos(0.2)) and not of("impact") and json.energy_error < 1e-7
#$ run --no-plots --method implicit
#? near(final.left, 1.1 * 10 / 17 * cos(0.2)) and not of("impact")
