# Closed form: a ball is pressed on with a force that grows as 10·t, and events watch the contact's force and a gap.
coordinates: {y1: 0.1, y2: 0, x3: {initial: 3, rate: -1}}
gravity: [0, -10]
frames:
  one: {translate: [0, y1], shape: {circle: 0.1}}
  two: {translate: [1, y2]}
  three: {translate: [x3, 0.1], shape: {circle: 0.1}}
bodies: {one: {mass: 1}, two: {mass: 1}, three: {mass: 1}}
loads: {a: {coordinate: y1, force: -10*t}, b: {coordinate: y2, force: -10*t}}
contacts:
  shape: {shapes: [one], planes: [world], restitution: 0}
  point: {points: [two], planes: [world], restitution: 0}
  meet: {shapes: [one, three]}
events:
  heavy: {when: shape.one.world.force - 15}
  heavier: {when: point.two.world.force - 17}
  close: {when: meet.one.three.gap - 2, if: shape.one.world.force > 17.9}
simulation: {duration: 1}

#$ run --no-plots
#? [it.name for it in of("event")] == ["heavy", "heavier", "close"] and near([it.t for it in of("event")], [0.5, 0.7, 0.8], 1e-9)
