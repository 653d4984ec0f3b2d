description: A crank's pin swings a slotted lever, and knocks across the slot's clearance twice a turn
parameters: {height: 200 mm, throw: 80 mm, pin_radius: 8 mm, clearance: 0.5 mm, speed: 120 rpm, e: 0.4, mu: 0.1}
coordinates: {swing: 0}
gravity: [0, -9.81]
frames:
  crank: {translate: [0, height], rotate: speed*t, shape: {capsule: 4 mm, from: [0, 0], to: [0, throw]}}
  pin: {parent: crank, translate: [0, throw]}
  lever: {rotate: swing, shape: {capsule: 16 mm, from: [0, 0], to: [0, 320 mm]}}
  # A hollow shape is only its outline, and the pin starts inside this one.
  slot: {parent: lever, shape: {capsule: pin_radius + clearance, from: [0, 100 mm], to: [0, 300 mm], hollow: true}}
bodies:
  lever: {mass: 0.5, uniform: true}
contacts:
  guide: {points: [pin], radius: pin_radius, against: [slot], restitution: e, friction: mu}
outputs:
  play: {value: pin.x@slot, unit: mm}
simulation: {duration: 1.5}
plots:
  knocking: [play]
