description: A universal joint, whose output runs fast and slow twice in each turn
parameters: {bend: 30 deg, speed: 60 rpm, length: 200 mm}
definitions: {out: [cos(bend), sin(bend), 0]}
bodies:
  input: {density: 7800, shape: {cylinder: 10 mm, from: [-length, 0, 0], to: [0, 0, 0]}}
  output:
    density: 7800
    shape: [{cylinder: 10 mm, from: [0, 0, 0], to: length*out}, {cylinder: 60 mm, from: 0.9*length*out, to: length*out}]
joints:
  drive: {hinge: [world, input], at: [-length/2, 0, 0], axis: [1, 0, 0], motion: speed*t}
  spider: {universal: [input, output], axis: [0, 0, 1], axis2: [-out.y, out.x, 0]}
  driven: {hinge: [world, output], at: length/2*out, axis: out}
outputs: {output_speed: {value: der(driven), unit: rpm}}
simulation: {duration: 1}
plots: {ripple: {x: drive, y: [output_speed]}, torque: [drive.force]}
