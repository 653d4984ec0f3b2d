# Closed form: the upper block rides along until the pull exceeds μ·g times both masses.
coordinates: {x1: 0, y1: 0, x2: 0, y2: 1}
gravity: [0, -10]
frames:
  lower: {translate: [x1, y1]}
  top: {parent: lower, translate: [0, 1]}
  upper: {translate: [x2, y2]}
bodies: {lower: {mass: 3}, upper: {mass: 1}}
loads:
  pull: {frame: lower, force: [8*t, 0]}
contacts:
  floor: {points: [lower], planes: [world], friction: 0.2, restitution: 0}
  between: {points: [upper], planes: [top], friction: 0.4, restitution: 0}
simulation: {duration: 4}

#$ run --no-plots
#? near([slip.t for slip in of("slip")], [1, 3], 1e-8) and near([final["der(x2)"], final["der(x1)"]], [8, 4 + 16 / 3], 1e-8)
