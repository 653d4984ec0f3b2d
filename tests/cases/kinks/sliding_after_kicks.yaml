# Closed forms. Every 2 s an event throws a block to and fro at a speed of 0.7; against a friction of 1 and a pull of 0.3
# it goes 0.35 forwards or 0.49/2.6 back, and sticks. A ball with inertia 2 is stopped by a torque of 1 about each of its
# axes. A limit on an integrator of sin(t) holds it at 1 from t = π/2 until π, after which it is −cos(t).
coordinates: {x: 0, R: {orientation: 0, rate: [0, 0, -1.5]}}
frames: {block: {translate: [x, 0]}, ball: {rotate: R}}
bodies: {block: {mass: 1}, ball: {mass: 1, inertia: [2, 2, 2]}}
loads:
  dry: {coordinate: x, force: 0.3 - sign(der(x))}
  jets: {frame: ball, torque: [0.5 - sign(R.wx), -sign(R.wy), -sign(R.wz)], axes: ball}
states: {z: {initial: 0, rate: "sin(t) - 5*step(z - 1)"}}
events: {kick: {every: 2, set: {der(x): 0.7*cos(pi*t/2)}}}
simulation: {duration: 3.9}

#$ run --no-plots
#? near([final.x, final.R.qw, final.R.qz, final.R.wz, final.z], [0.35 - 0.49/2.6, cos(1.125), -sin(1.125), 0, -cos(3.9)], 1e-8)
#? near([event.t for event in of("stick")], [1, pi/2, 2 + 0.7/1.3, 3], 1e-8) and json.energy_error < 1e-8
