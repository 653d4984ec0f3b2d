# The points give Theo Jansen's published lengths, with the crank level.
description: Jansen's leg, whose foot steps along a nearly straight line
points: {file: jansen_points.csv, unit: mm}
parameters: {speed: 30 rpm}
gravity: [0, -9.81]
bodies:
  crank: {mass: 0.1, center: (axle + pin)/2}
  thigh: {density: 2, shape: {polygon: [hip, top, shoulder]}}
  strut: {mass: 0.1, center: (hip + knee)/2}
  shin: {density: 2, shape: {polygon: [knee, heel, toe]}}
joints:
  drive: {hinge: [world, crank], at: axle, motion: speed*t}
  lift: {hinge: [world, thigh], at: hip}
  swing: {hinge: [world, strut], at: hip}
  bend: {hinge: [strut, shin], at: knee}
  upper: {rod: [crank, thigh], at: [pin, top]}
  lower: {rod: [crank, strut], at: [pin, knee]}
  back: {rod: [thigh, shin], at: [shoulder, heel]}
frames: {foot: {parent: shin, translate: toe}}
outputs: {stride: {value: foot.x, unit: mm}, height: {value: foot.y, unit: mm}}
view: {trail: foot}
simulation: {duration: 2*pi/speed}
plots: {step: {x: stride, y: [height]}}
