# Closed form: a puck slides v²/(2μg) over the seam between two tiles, and strikes nothing.
coordinates: {x: {initial: -0.5, rate: 2}, y: 0, z: 0.02, R: {orientation: {z: 0.2}}}
gravity: [0, 0, -10]
frames:
  floor: {shape: [{box: [2, 2, 0.2], translate: [-1, 0, -0.1]}, {box: [2, 2, 0.2], translate: [1, 0, -0.1]}]}
  puck: {translate: [x, y, z], rotate: R, shape: {cylinder: 0.1, from: [0, 0, -0.02], to: [0, 0, 0.02]}}
bodies: {puck: {density: 1000}}
contacts: {ice: {shapes: [puck, floor], friction: 0.2, restitution: 0}}
simulation: {duration: 1.2}

#$ run --no-plots
#? near([final.x, final.y, final.z], [0.5, 0, 0.02]) and not of("impact")
#$ run --no-plots --method stepping
#? near([final.x, final.y, final.z], [0.5, 0, 0.02], 1e-2)
