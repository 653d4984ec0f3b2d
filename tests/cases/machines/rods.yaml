# Statics: a mass hangs from two rods. One is tied to a frame that has moved, so its length is that of the design pose.
gravity: [0, -10]
frames: {rack: {translate: [3, 0]}}
bodies: {bob: {mass: 12, center: [0, -4], inertia: 1}}
joints:
  plane: {planar: [world, bob], at: [0, -4]}
  left: {rod: [world, bob], at: [[-3, 0], [0, -4]]}
  right: {rod: [rack, bob], at: [[0, 0], [0, -4]]}
outputs: {pull: right.fx, lift: right.fy}

#$ eval
#? near([columns.left.force, columns.right.force, columns.pull, columns.lift, columns.plane_y], [75, 75, 45, 60, 0])
