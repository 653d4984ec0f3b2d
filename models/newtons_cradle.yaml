description: Newton's cradle, in which one ball in sends one ball out
parameters: {length: 0.2, radius: 0.015, m: 0.1, e: 1}
coordinates: {a1: -30 deg, a2: 0, a3: 0, a4: 0, a5: 0}
gravity: [0, -9.81]
repeat:
  - for: i = 1..5
    frames:
      cord$i: {translate: [$(2*i - 6)*radius, 0], rotate: a$i}
      ball$i: {parent: cord$i, translate: [0, -length]}
    bodies: {ball$i: {mass: m}}
contacts:
  row: {spheres: [ball*], radius: radius, restitution: e}
simulation: {duration: 3}
