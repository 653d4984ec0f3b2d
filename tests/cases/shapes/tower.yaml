# Statics: a tower of equal boxes stands, and the lowest carries the weight of all the others.
parameters: {n: 20}
gravity: [0, 0, -10]
repeat:
  - for: i = 1..n
    coordinates: {x$i: 0, y$i: 0, z$i: 0.1*$i - 0.05, R$i: {orientation: 0}}
    frames: {box$i: {translate: [x$i, y$i, z$i], rotate: R$i, shape: {box: [0.1, 0.1, 0.1]}}}
    bodies: {box$i: {density: 1000}}
contacts: {stack: {shapes: [box*], planes: [world], normal: z, friction: 0.5, restitution: 0}}
outputs: {carried: stack.box1.box2.force}
simulation: {duration: 100}

#$ run --no-plots
#? near([final.x20, final.y20, final.z20, final.carried], [0, 0, 1.95, 190], 1e-9) and not events and not json.warnings
