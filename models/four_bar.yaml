description: A crank and rocker, typed in from its drawing
parameters: {O: [0, 0], A: [0, 100 mm], B: [300 mm, 200 mm], C: [300 mm, 0], speed: 60 rpm, r: 8 mm}
gravity: [0, -9.81]
bodies:
  crank: {mass: 0.2 kg, uniform: true, shape: {capsule: r, from: O, to: A}}
  coupler: {mass: 0.6 kg, uniform: true, shape: {capsule: r, from: A, to: B}}
  rocker: {mass: 0.4 kg, uniform: true, shape: {capsule: r, from: C, to: B}}
joints:
  drive: {hinge: [world, crank], at: O, motion: speed*t}
  elbow: {hinge: [crank, coupler], at: A}
  wrist: {hinge: [coupler, rocker], at: B}
  swing: {hinge: [world, rocker], at: C}
outputs:
  torque: {value: drive.force, unit: N*m, label: driving torque}
  bearing: {value: "norm([swing.fx, swing.fy])", unit: N}
simulation: {duration: 2}
plots: {effort: {x: drive, y: [torque]}}
