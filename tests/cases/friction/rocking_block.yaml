# Closed form (Housner): a slender block that rocks without slip keeps this share of its rate at each impact, and
# infinitely many impacts end in rest.
parameters: {b: 0.1, h: 0.5, tilt: 0.1}
coordinates: {x: -b + b*cos(tilt) - h*sin(tilt), y: b*sin(tilt) + h*cos(tilt), a: tilt}
gravity: [0, -10]
frames:
  block: {translate: [x, y], rotate: a}
  left: {parent: block, translate: [-b, -h]}
  right: {parent: block, translate: [b, -h]}
bodies:
  block: {mass: 1, inertia: (b^2 + h^2) / 3}
contacts:
  ground: {points: [left, right], planes: [world], restitution: 0, friction: 1}
simulation: {duration: 15}

#$ run --no-plots
#: share = 1 - 1.5 * 0.01 / 0.26
#: first = sqrt(2 * 10 * (0.1 * sin(0.1) + 0.5 * cos(0.1) - 0.5) / (4 / 3 * 0.26))
#? near([hit["der(a)"] for hit in of("impact")[:3]], [-first * share, first * share**2, -first * share**3], 1e-7)
#? near([final.x, final.y, final.a, final["der(a)"]], [0, 0.5, 0, 0], 1e-7) and json.method == "explicit"
