# Closed form: a cylinder rolls at 2/3 of g·sin θ, whether its ends overhang its plank or not.
parameters: {w: 0.2, y0: 0}
coordinates: {x: 0, y: y0, z: 0.1, R: {orientation: 0}}
gravity: [3, 0, -9]
frames:
  plank: {shape: {box: [6, w, 0.2], translate: [0, 0, -0.1]}}
  roller: {translate: [x, y, z], rotate: R, shape: {cylinder: 0.1, from: [0, -0.2, 0], to: [0, 0.2, 0]}}
bodies: {roller: {mass: 2, uniform: true}}
contacts: {ramp: {shapes: [roller, plank], friction: 0.5, restitution: 0}}
simulation: {duration: 1.5}

#$ run --no-plots
#? near([final.x, final.y, final.z, final.R.wy], [2.25, 0, 0.1, 30]) and not of("impact")
#$ run --no-plots --set w=1 --set y0=0.4
#? near([final.x, final.y, final.z, final.R.wy], [2.25, 0.4, 0.1, 30]) and not of("impact")
#$ run --no-plots --set w=0.4
#? near([final.x, final.y, final.z, final.R.wy], [2.25, 0, 0.1, 30]) and not of("impact")
