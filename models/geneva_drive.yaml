description: A Geneva drive turns its wheel by a quarter for each turn of the crank
parameters:
  distance: 100 mm
  arm: distance/sqrt(2)  # so that the pin enters each slot along it
  pin_radius: 5 mm
  clearance: 0.1 mm      # on each side of the pin
  w: pin_radius + clearance
  speed: 60 rpm
  brake: 0.1 N*m
coordinates: {angle: 0}
frames:
  crank: {translate: [distance, 0], rotate: -speed*t, shape: {capsule: 3 mm, from: [0, 0], to: [arm, 0]}}
  pin: {parent: crank, translate: [arm, 0], shape: {circle: pin_radius}}
  wheel:
    rotate: angle + 45 deg
    shape:  # the slots lie between four lobes
      - {circle: 20 mm}
      - &lobe {polygon: [[w, w], [arm, w], [arm, 2*w], [arm/2, arm/2], [2*w, arm], [w, arm]]}
      - {<<: *lobe, rotate: 90 deg}
      - {<<: *lobe, rotate: 180 deg}
      - {<<: *lobe, rotate: 270 deg}
bodies:
  wheel: {mass: 0.15, uniform: true}
frictions:
  # It holds the wheel between strokes, in place of a locking disc.
  drag: {coordinate: angle, coulomb: 1, normal_force: brake, law: stick}
contacts:
  slot: {shapes: [pin, wheel], restitution: 0}
outputs:
  turned: {value: angle, unit: deg}
simulation: {duration: 4}
plots:
  indexing: [turned]
  push: [slot.pin.wheel.force]
