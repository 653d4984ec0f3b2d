# Statics: a ball comes to rest on a thin shelf, sunk by its weight over the stiffness; another at the bottom of a ring; and a stone
# that falls askew lies on its flat side.
coordinates: {y: 1.1, u: 3.3, v: 2.2, z: 0.5, Q: {orientation: {axis: [1, 0, 0.4], angle: 0.2}}}
gravity: [0, -10]
frames:
  ball: {translate: [0, y], shape: {circle: 0.02}}
  shelf: {translate: [0, 1], shape: {box: [1, 0.02]}}
  marble: {translate: [u, v], shape: {circle: 0.1}}
  ring: {translate: [3, 2], shape: {circle: 1, hollow: true}}
  stone: {translate: [-2, z], rotate: Q, shape: {ellipsoid: [0.3, 0.1, 0.2]}}
bodies: {ball: {mass: 1}, marble: {mass: 1}, stone: {mass: 1, uniform: true}}
contacts:
  soft: {shapes: [ball, shelf], planes: [world], stiffness: 1e6}
  bowl: {shapes: [marble, ring]}
  floor: {shapes: [stone], planes: [world]}
simulation: {start: equilibrium, duration: 0.01}

#$ run --no-plots
#? near([final.y, final.u, final.v, final.z], [1.03 - 1e-5, 3, 1.1, 0.1])
