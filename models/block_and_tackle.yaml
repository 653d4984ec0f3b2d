description: A counterweight lifts nearly four times its own mass through a block and tackle
parameters:
  g: 9.81
  load_mass: 100
  weight_mass: 27
  r: 0.1
coordinates:
  y_load: -2.5
  y_weight: -0.6
gravity: [0, -g]
frames:
  block: {translate: [3*r, y_load], shape: {box: [7*r, 0.6*r]}}
  lower1: {parent: block, translate: [-2*r, 0]}
  lower2: {parent: block, translate: [2*r, 0]}
  load: {parent: block, translate: [0, -0.45], shape: {box: [0.4, 0.4]}}
  upper1: {translate: [3*r, 0]}
  upper2: {translate: [9*r, 0]}
  weight: {translate: [12*r, y_weight], shape: {box: [0.22, 0.22]}}
bodies:
  load: {mass: load_mass}
  weight: {mass: weight_mass}
cables:
  rope:
    path:
      - {point: world}
      - {pulley: lower1, radius: r, wrap: ccw}
      - {pulley: upper1, radius: r, wrap: cw}
      - {pulley: lower2, radius: r, wrap: ccw}
      - {pulley: upper2, radius: 3*r, wrap: cw}
      - {point: weight}
simulation: {duration: 3}
plots:
  heights: [y_load, y_weight]
  sheaves: [rope.lower1.angle, rope.upper1.angle, rope.lower2.angle, rope.upper2.angle]
