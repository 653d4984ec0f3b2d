# Closed form: a smooth disc that slides off a step at the speed v leaves its corner where cos θ = (2 + v²/(g·r))/3.
# The step is a concave polygon, and the corners at its two ends belong to different edges.
parameters: {v: 0.5}
coordinates: {x: {initial: 0, rate: v}, y: 0.2}
gravity: [0, -10]
frames:
  step: {shape: {polygon: [[-3, -3], [3, -3], [3, -2], [1, -2], [1, 0], [-1, 0], [-1, -2], [-3, -2]]}}
  disc: {translate: [x, y], shape: {circle: 0.2}}
bodies: {disc: {mass: 1}}
contacts: {slide: {shapes: [disc, step], restitution: 0}}
events: {leaving: {after: slide.release, stop: true}}
simulation: {duration: 4}

#$ run --no-plots
#? near(final.y, 0.2 * 2.125 / 3, 1e-7) and not of("impact")
#$ run --no-plots --set v=-0.5
#? near(final.y, 0.2 * 2.125 / 3, 1e-7) and not of("impact")
