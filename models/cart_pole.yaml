description: A pole on a cart falls from almost upright; `push` is the input for a controller
parameters:
  cart_mass: 2
  pole_mass: 1
  l: 0.5   # from the hinge to the pole's mass
  g: 9.81
  push: 0  # the force on the cart
coordinates:
  x: 0
  theta: 0.1  # from upright
gravity: [0, -g]
frames:
  cart: {translate: [x, 0], shape: {box: [0.3, 0.14]}}
  pole: {parent: cart, rotate: theta}
bodies:
  cart: {mass: cart_mass}
  pole: {mass: pole_mass, center: [0, l]}
loads:
  motor: {coordinate: x, force: push}
simulation: {duration: 5}
