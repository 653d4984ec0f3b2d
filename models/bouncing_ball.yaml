description: A ball bounces infinitely often in a finite time, and comes to rest
parameters: {e: 0.8, drop: 1, radius: 0.05, g: 9.81}
coordinates: {y: drop + radius}
gravity: [0, -g]
frames:
  ball: {translate: [0, y]}
bodies:
  ball: {mass: 0.1}
contacts:
  ground: {points: [ball], planes: [world], radius: radius, restitution: e}
# It rests at sqrt(2*drop/g) * (1 + e)/(1 - e), which is 4.0637 s.
simulation: {duration: 5}
