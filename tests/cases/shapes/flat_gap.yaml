# Closed form: as a box that lies flat turns, its gap changes by half its own width, and not by that of the floor.
coordinates: {x: 0.3, y: 0.0995, q: 0}
gravity: [0, -10]
frames:
  crate: {translate: [x, y], rotate: q, shape: {box: [0.4, 0.2]}}
  floor: {shape: {box: [2, 1], translate: [0, -0.5]}}
bodies: {crate: {mass: 1, uniform: true}}
contacts: {rest: {shapes: [crate, floor], stiffness: 1e4}}
outputs: {gap: rest.crate.floor.gap}

#$ linearize --output gap
#? near([json.C[0][1], abs(json.C[0][2])], [1, 0.2])
