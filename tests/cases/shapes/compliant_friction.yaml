# Closed form: the force of a compliant contact bounds its friction. A puck that presses with its weight slides v²/(2μg),
# and then holds a pull below μ·m·g.
parameters: {sunk: 0.001}
coordinates: {x1: {initial: 0, rate: 2}, y1: 0.1 - sunk, x2: {initial: 0, rate: 2}, y2: -sunk}
gravity: [0, -10]
frames: {one: {translate: [x1, y1], shape: {circle: 0.1}}, two: {translate: [x2, y2]}}
bodies: {one: {mass: 1}, two: {mass: 1}}
loads: {pull1: {coordinate: x1, force: 4*step(t - 1)*(t - 1)}, pull2: {coordinate: x2, force: 4*step(t - 1)*(t - 1)}}
contacts:
  shape: {shapes: [one], planes: [world], stiffness: 1e4, friction: 0.5}
  point: {points: [two], planes: [world], stiffness: 1e4, friction: 0.5}
outputs: {a: shape.one.world.friction, b: point.two.world.friction}
simulation: {duration: 2.5}

#$ run --no-plots
#? near([at(2).x1, at(2).x2, at(2).a, at(2).b, at(0.2).a], [0.4, 0.4, 4, 4, 5])
#? near([it.t for it in of("stick")], [0.4, 0.4]) and near([it.t for it in of("slip")], [2.25, 2.25])
#? json.energy_error < 1e-7 and not json.warnings
