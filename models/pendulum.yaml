description: A mass on a light rod, let go from 60 degrees
parameters: {m: 1, l: 0.5, g: 9.81, torque: 0}
coordinates:
  theta: 60 deg
gravity: [0, -g]
frames:
  arm: {rotate: theta}
  bob: {parent: arm, translate: [0, -l]}
bodies:
  bob: {mass: m}
loads:
  motor: {coordinate: theta, force: torque}
outputs:
  height: bob.y
simulation: {duration: 5}
plots:
  phase: {x: theta, y: [der(theta)]}
