description: A tippe top spins, slides, and turns over until its heavy side is up
parameters: {r: 25 mm, offset: 5 mm, m: 15 g, spin: 150, tilt: 0.1, mu: 0.15}
coordinates:
  x: 0
  y: 0
  z: r
  R: {orientation: {x: tilt}, rate: [0, spin*sin(tilt), spin*cos(tilt)]}  # about the vertical
gravity: [0, 0, -9.81]
frames:
  top: {translate: [x, y, z], rotate: R, shape: {sphere: r}}
  # Only to show which side is heavy.
  ballast: {parent: top, shape: {cylinder: r/2, from: [0, 0, -0.8*r], to: [0, 0, -0.5*r], color: firebrick}}
bodies:
  top: {mass: m, center: [0, 0, -offset], inertia: 0.4*m*r^2}
contacts:
  table: {shapes: [top], planes: [world], normal: z, restitution: 0, friction: mu}
outputs:
  upright: top.ez.z  # from 1 to -1
simulation: {duration: 4}
plots:
  turning_over: [upright]
