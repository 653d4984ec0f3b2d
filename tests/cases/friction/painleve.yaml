# Closed form: with this much friction no finite force keeps the sliding tip up, so it takes an impulse that stops it.
# Sticking keeps the angular momentum about the tip: (1/3 + 1)·ω = −sin(a)·v.
coordinates: {x: {initial: 0, rate: -2}, y: sin(60 deg), a: 60 deg}
gravity: [0, -10]
frames:
  rod: {translate: [x, y], rotate: a}
  tip: {parent: rod, translate: [-1, 0]}
bodies:
  rod: {mass: 1, inertia: 1/3}
contacts:
  ground: {points: [tip], planes: [world], restitution: 0, friction: 2}
simulation: {duration: 0.1}

#$ run --no-plots
#? events[0].kind == "impact" and events[0].t == 0 and near(events[0]["der(a)"], 0.75 * 2 * sin(pi / 3), 1e-9)
#? json.min_gap > -1e-9 and json.energy_error < 1e-8 and json.method == "explicit"
