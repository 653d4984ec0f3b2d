# Its housing is its world. Tie `input` and `output` to shafts with constraints, or `pinion` and `wheel` with joints.
description: Two spur gears with backlash, which turn opposite ways about z
parameters:
  ratio: 3 # Turns of the input for one of the output.
  backlash: 1 deg # All of the play, at the output.
  restitution: 0.3
  pinion_inertia: 1e-4 kg*m^2
  wheel_inertia: 5e-3 kg*m^2
  spacing: 100 mm
definitions:
  input_torque: 0
  output_torque: 0
  axle: [spacing, 0]
  radius: spacing / (1 + ratio)
bodies:
  pinion: {inertia: pinion_inertia, shape: {circle: radius}}
  wheel: {inertia: wheel_inertia, center: axle, shape: {circle: ratio*radius, translate: axle}}
joints:
  input: {hinge: [world, pinion]}
  output: {hinge: [world, wheel], at: axle}
contacts:
  forward: {gap: backlash/2 - play, restitution: restitution}
  reverse: {gap: backlash/2 + play, restitution: restitution}
loads:
  driving: {coordinate: input, force: input_torque}
  driven: {coordinate: output, force: output_torque}
outputs: {play: output + input/ratio}
