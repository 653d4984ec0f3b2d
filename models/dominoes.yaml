description: A row of polished dominoes falls on a rough table, one against the next
parameters: {n: 50, height: 48 mm, thickness: 8 mm, pitch: 40 mm, push: 8, mu: 0, grip: 0.8}
gravity: [0, -9.81]
# The first starts to tip about its front edge.
coordinates:
  x1: {initial: pitch, rate: push*height/2}
  y1: {initial: height/2, rate: push*thickness/2}
  lean1: {initial: 0, rate: push}
frames:
  table: {translate: [(n + 3)*pitch/2, -10 mm], shape: {box: [(n + 3)*pitch, 20 mm]}}
repeat:
  - for: i = 2..n
    coordinates: {x$i: $i*pitch, y$i: height/2, lean$i: 0}
  - for: i = 1..n
    frames:
      domino$i: {translate: [x$i, y$i], rotate: -lean$i, shape: {box: [thickness, height]}}
    bodies:
      domino$i: {mass: 10 g, uniform: true}
contacts:
  row: {shapes: [domino*], restitution: 0, friction: mu}
  ground: {shapes: [domino*], against: [table], restitution: 0, friction: grip}
simulation: {duration: 3.5}
