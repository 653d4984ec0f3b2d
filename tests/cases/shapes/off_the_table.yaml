# Closed form: a disc that rolls off a rough table at the speed v turns about its corner, and leaves that where
# cos θ = (4/7)·(1 + 3v²/(4·g·r)).
coordinates: {x: {initial: -0.3, rate: 0.5}, y: 0.1, a: {initial: 0, rate: -5}}
gravity: [0, -10]
frames:
  table: {translate: [-1, -0.5], shape: {box: [2, 1]}}
  disc: {translate: [x, y], rotate: a, shape: {circle: 0.1}}
bodies: {disc: {density: 10}}
contacts: {roll: {shapes: [disc, table], friction: 1e7, restitution: 0.5}}
events: {leaving: {after: roll.release, stop: true}}

#$ run --no-plots
#? near(final.y / 0.1, 4 / 7 * (1 + 3 * 0.25 / 4)) and not of("impact") and json.energy_error < 1e-7
