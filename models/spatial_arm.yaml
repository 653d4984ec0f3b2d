description: A three-joint arm in space reaches for a pose under proportional-derivative control
parameters:
  g: 9.81
  column: 0.4
  upper_length: 0.5
  fore_length: 0.4
  kp: 120
  kd: 9
coordinates:
  yaw: 0
  lift: -50 deg
  bend: 80 deg
gravity: [0, 0, -g]
frames:
  turret: {rotate: {z: yaw}, shape: {circle: 0.12}}
  shoulder: {parent: turret, translate: [0, 0, column], rotate: {y: lift}}
  elbow: {parent: shoulder, translate: [upper_length, 0, 0], rotate: {y: bend}}
  hand: {parent: elbow, translate: [fore_length, 0, 0], shape: {box: [0.08, 0.08, 0.08]}}
bodies:
  turret: {mass: 5, inertia: [0.08, 0.08, 0.03], center: [0, 0, column/2]}
  shoulder: {mass: 3, inertia: [0.004, 0.065, 0.065], center: [upper_length/2, 0, 0]}
  elbow: {mass: 1.5, inertia: [0.002, 0.02, 0.02], center: [fore_length/2, 0, 0]}
  hand: {mass: 0.5, inertia: 0.0005}
definitions:
  ramp: (1 - cos(pi * min(t, 2) / 2)) / 2  # smoothly from 0 to 1, in two seconds
loads:
  yaw_motor: {coordinate: yaw, force: kp * (120 deg * ramp - yaw) - kd * der(yaw)}
  lift_motor: {coordinate: lift, force: kp * (-50 deg + 30 deg * ramp - lift) - kd * der(lift)}
  bend_motor: {coordinate: bend, force: kp * (80 deg - 110 deg * ramp - bend) - kd * der(bend)}
outputs:
  hand_x: hand.x
  hand_y: hand.y
  hand_z: hand.z
  shoulder_torque: shoulder.my
simulation: {duration: 4}
plots:
  reach: [hand_x, hand_y, hand_z, shoulder_torque]
