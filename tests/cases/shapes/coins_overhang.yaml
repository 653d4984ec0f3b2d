# Statics: a coin stays on another, and that on a table's edge, while each centre of mass is over what holds it.
parameters: {low: -0.5, high: 0.9}
coordinates: {x1: low, y1: 0, z1: 0.1, R1: {orientation: {z: 0.3}}, x2: low + high, y2: 0, z2: 0.3, R2: {orientation: 0}}
gravity: [0, 0, -10]
frames:
  table: {shape: {box: [6, 6, 1], translate: [-3, 0, -0.5]}}
  coin1: {translate: [x1, y1, z1], rotate: R1, shape: {cylinder: 1, from: [0, 0, -0.1], to: [0, 0, 0.1]}}
  coin2: {translate: [x2, y2, z2], rotate: R2, shape: {cylinder: 1, from: [0, 0, -0.1], to: [0, 0, 0.1]}}
bodies: {coin1: {density: 1}, coin2: {density: 1}}
contacts: {pile: {shapes: [table, coin*], friction: 0.8, restitution: 0}}
simulation: {duration: 1}

#$ run --no-plots
#? near([final.z1, final.z2, final.x2], [0.1, 0.3, 0.4], 1e-7)
#$ run --no-plots --set high=0
#? near([final.z1, final.z2, final.x2], [0.1, 0.3, -0.5], 1e-7) and not of("impact")
#$ run --no-plots --set low=-0.4
#? final.z2 < 0.29 and json.min_gap > -1e-7
