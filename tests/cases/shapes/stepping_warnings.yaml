# Closed form: a ball that is set sliding ends by rolling at 5/7 of its speed. If its frame's origin is far from it, it swings round
# that origin within each step, and the run must say so. Nor can fixed steps see a bouncing gap reach zero.
parameters: {aside: 0, r: 28 mm}
coordinates: {x: {initial: 0, rate: 2}, y: r, a: 0, drop: 1}
gravity: [0, -9.81]
frames:
  mount: {translate: [x, y], rotate: a}
  ball: {parent: mount, translate: [aside, 0], shape: {circle: r}}
  bead: {translate: [-1, drop]}
bodies: {ball: {mass: 1, inertia: 0.4*r^2}, bead: {mass: 1}}
contacts:
  table: {shapes: [ball], planes: [world], friction: 0.2, restitution: 0}
  floor: {gap: drop, restitution: 0.8}
events: {landed: {when: drop, direction: rising, if: t > 10, stop: true}}
outputs: {speed: der(ball.x)}
simulation: {method: stepping, step: 1 ms, duration: 1}

#$ run --no-plots
#? near(final.speed, 10 / 7, 1e-3) and "turn too far" not in stderr
#? "`landed` fires when a gap reaches zero" in stderr
#$ run --no-plots --set aside=1
#? "turn too far" in stderr
#$ run --no-plots --method auto --step 1e-3
#? status == 2 and "only for the method `stepping`" in stderr
