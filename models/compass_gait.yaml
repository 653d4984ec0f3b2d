description: The compass-gait walker goes down a slope on its own feet, with no motor
parameters: {slope: 0.0525, stride: 0.218774617980 + slope, stance_rate: -1.092866810580, swing_rate: -0.376134593531}
# It starts on its steady gait, just after the heel of leg a has struck.
coordinates:
  x: {initial: -sin(stride), rate: -cos(stride)*stance_rate}
  y: {initial: cos(stride), rate: -sin(stride)*stance_rate}
  a: {initial: stride, rate: stance_rate}
  b: {initial: -stride, rate: swing_rate}
# The x axis runs down the slope.
gravity: [9.81*sin(slope), -9.81*cos(slope)]
frames:
  hip: {translate: [x, y], shape: {circle: 0.07}}
  leg_a: {parent: hip, rotate: a}
  leg_b: {parent: hip, rotate: b}
  foot_a: {parent: leg_a, translate: [0, -1]}
  foot_b: {parent: leg_b, translate: [0, -1]}
bodies:
  hip: {mass: 10}
  leg_a: {mass: 5, center: [0, -0.5]}
  leg_b: {mass: 5, center: [0, -0.5]}
states: {side: 1}  # 1 while it stands on leg a, and -1 on leg b
contacts:
  # With no knee, the swinging foot would scuff. It passes through the ground until it is well ahead.
  heel_a: {points: [foot_a], planes: [world], restitution: 0, friction: 2, if: "max(side, a - b - 0.3) > 0"}
  heel_b: {points: [foot_b], planes: [world], restitution: 0, friction: 2, if: "max(-side, b - a - 0.3) > 0"}
events:
  onto_a: {after: heel_a.impact, set: {side: 1}}
  onto_b: {after: heel_b.impact, set: {side: -1}}
view: {follow: hip}
simulation: {duration: 6}
plots:
  gait: {x: a, y: [der(a)]}
