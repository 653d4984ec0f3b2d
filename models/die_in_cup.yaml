description: A square die is shaken in a cup, and settles on its bottom
parameters: {side: 16 mm, w: 25 mm, h: 120 mm, wall: 3 mm, stroke: 30 mm, omega: 30, e: 0.5, mu: 0.3}
coordinates: {x: 0, y: 30 mm, angle: 20 deg}
gravity: [0, -9.81]
definitions:
  shaking: sin(pi*min(t, 1.5)/1.5)^2  # it swells, and is over at 1.5 s
frames:
  cup:
    translate: [stroke*shaking*sin(omega*t), stroke*shaking*sin(0.8*omega*t)]
    rotate: 0.3*shaking*cos(omega*t)
    shape:
      polygon: [[-w, h], [-w, 0], [w, 0], [w, h], [w + wall, h], [w + wall, -wall], [-w - wall, -wall], [-w - wall, h]]
  die: {translate: [x, y], rotate: angle, shape: {box: [side, side]}}
bodies:
  die: {mass: 4 g, uniform: true}
contacts:
  rattle: {shapes: [die, cup], restitution: e, friction: mu}
simulation: {duration: 2}
plots:
  in_the_cup: {x: die.x@cup, y: [die.y@cup]}
