# Statics: soft contacts with an `if` that are pressed when a state is saved go on bearing their weights, by either method.
coordinates: {y1: 0.09, y2: -0.01}
gravity: [0, -10]
frames:
  ball: {translate: [0, y1 + 0.02], shape: {circle: 0.1}}
  floor: {translate: [0, -0.08], shape: {box: [2, 0.2]}}
  bead: {translate: [3, y2]}
bodies: {ball: {mass: 1}, bead: {mass: 1}}
contacts:
  shape: {shapes: [ball, floor], stiffness: 1e3, damping: 5, if: t < 100}
  point: {gap: y2, stiffness: 1e3, damping: 5, if: t < 100}
simulation: {duration: 2}

#$ run --no-plots --duration 1 --save-state pressed.json
#$ run --no-plots --resume pressed.json
#? near([final.y1, final.y2], [0.09, -0.01])
#$ run --no-plots --resume pressed.json --method stepping
#? near([final.y1, final.y2], [0.09, -0.01])
