description: A controller, sampled at 200 Hz, swings a pole up on its cart and then catches it
parameters:
  cart_mass: 1
  pole_mass: 0.2
  length: 0.5
  g: 9.81
  period: 0.005
  most: 12  # the greatest acceleration that the controller asks for
coordinates:
  x: 0
  theta: 175 deg  # 0 is upright
gravity: [0, -g]
frames:
  cart: {translate: [x, 0], shape: {box: [0.3, 0.12]}}
  pole: {parent: cart, rotate: theta}
  bob: {parent: pole, translate: [0, length], shape: {circle: 0.04}}
bodies:
  cart: {mass: cart_mass}
  bob: {mass: pole_mass}
definitions:
  tilt: atan2(sin(theta), cos(theta))
  # The energy that the pole lacks to stand upright, in units of m·g·l.
  lack: 1 - cos(theta) - length*der(theta)^2 / (2*g)
  pumping: 4*lack*der(theta)*cos(theta) - 3*x - 2*der(x)
  balancing: -45*tilt - 10*der(theta) + 4*x + 5*der(x)
  is_near: step(0.4 - abs(tilt))
  wanted: max(-most, min(most, is_near*balancing + (1 - is_near)*pumping))
states:
  push: {initial: 0}
loads:
  motor: {coordinate: x, force: push}
events:
  tick:
    every: period
    # The force that gives the cart the acceleration wanted.
    set:
      push: (cart_mass + pole_mass*sin(theta)^2)*wanted + pole_mass*sin(theta)*(length*der(theta)^2 - g*cos(theta))
simulation: {duration: 12}
plots:
  control: [push]
