# Closed form: a ball that rolls in a bowl swings at √(5g/(7(R − r))), and friction does no work on it.
parameters: {R: 1, r: 0.1, a: 0.05}
coordinates: {x: (R - r)*sin(a), y: -(R - r)*cos(a), spin: 0}
gravity: [0, -10]
frames: {ball: {translate: [x, y], rotate: spin}}
bodies: {ball: {mass: 1, inertia: 0.4*r^2}}
contacts:
  bowl: {gap: R - r - sqrt(x^2 + y^2), slip: [(x*der(y) - y*der(x))/sqrt(x^2 + y^2) + r*der(spin)], friction: 1, restitution: 0}
outputs: {slipped: "(R - r)*(atan2(x, -y) - a) + r*spin"}
simulation: {method: stepping, step: 2e-3, duration: 5}

#$ run --no-plots
#? all(near(row.x, 0.045 * cos(sqrt(50 / 6.3) * row.t), 2e-4) for row in rows)

#$ run --no-plots --set a=1
#? near(final.energy.total, -9 * cos(1), 1e-4) and abs(final.slipped) < 1e-4 and json.min_gap > -1e-5
