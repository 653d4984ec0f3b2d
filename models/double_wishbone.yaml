# The left corner of a car: x is forward, y is left and z is up. Alone, its chassis is held and a post shakes its tyre.
description: A double wishbone suspension, from a table of hard points
points: {file: wishbone_points.csv, unit: mm}
parameters: {spring_rate: 60 N/mm, damper: 6 N*s/mm, preload: 4.6 kN}
definitions: {road: 30 mm * sin(2*pi*t)}
gravity: [0, 0, -9.81]
bodies:
  lower: {mass: 4 kg, center: (lower_front + lower_rear + lower_ball)/3, inertia: 0.05}
  upper: {mass: 2 kg, center: (upper_front + upper_rear + upper_ball)/3, inertia: 0.02}
  knuckle: {mass: 12 kg, center: centre, inertia: 0.2}
joints:
  lower_pivot: {hinge: [world, lower], at: lower_front, axis: lower_front - lower_rear}
  upper_pivot: {hinge: [world, upper], at: upper_front, axis: upper_front - upper_rear}
  lower_joint: {ball: [lower, knuckle], at: lower_ball}
  upper_joint: {ball: [upper, knuckle], at: upper_ball}
  tie: {rod: [world, knuckle], at: [tie_inner, tie_outer]}
frames:
  ground: {}
  mount: {translate: spring_top}
  seat: {parent: lower, translate: spring_seat}
springs:
  coil:
    frames: [mount, seat]
    length: norm(spring_top - spring_seat) + preload/spring_rate
    stiffness: spring_rate
    damping: damper
parts:
  tyre: {use: tyre, parent: knuckle, translate: centre, with: {ground: ground, road: road, radius: 307 mm}}
outputs:
  travel: {value: tyre.wheel.z - centre.z, unit: mm}
  camber: {value: -knuckle.roll, unit: deg}
  toe: {value: -knuckle.yaw, unit: deg}
simulation: {duration: 2}
plots: {geometry: {x: travel, y: [camber, toe]}}
