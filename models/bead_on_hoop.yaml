description: A bead on a spinning hoop leaves the bottom once the hoop turns faster than √(g/R)
parameters: {spin: 5, R: 0.5, g: 9.81, m: 0.05, c: 0.005}
coordinates:
  theta: 0.1  # from the bottom
gravity: [0, 0, -g]
frames:
  hoop: {rotate: {axis: [0, 0, 1], angle: spin*t}, shape: {circle: R, hollow: true, rotate: {x: 90 deg}}}
  arm: {parent: hoop, rotate: {axis: [0, 1, 0], angle: theta}}
  bead: {parent: arm, translate: [0, 0, -R], shape: {sphere: 0.04}}
bodies:
  bead: {mass: m}
loads:
  drag: {coordinate: theta, force: -c*der(theta)}
simulation: {duration: 15}
