# Closed form: a ball jumps up through a ledge that acts only while it falls, lands on it, and drops when the ledge is
# switched off. The last ball turns back while it is still within its ledge, which therefore never acts.
parameters: {v: 5}
coordinates: {y1: {initial: 0, rate: v}, y2: {initial: 0, rate: v}, y3: {initial: 0, rate: 4}}
gravity: [0, -10]
frames:
  one: {translate: [0, y1], shape: {circle: 0.1}}
  two: {translate: [1, y2]}
  three: {translate: [2, y3], shape: {circle: 0.1}}
  ledge: {translate: [0, 0.7], shape: [{circle: 0.1}, {circle: 0.1, translate: [2, 0]}]}
  level: {translate: [0, 0.9]}
bodies: {one: {mass: 1}, two: {mass: 1}, three: {mass: 1}}
contacts:
  shape: {shapes: [one, three], against: [ledge], restitution: 0, if: [t > 0.25, t < 1]}
  point: {points: [two], planes: [level], restitution: 0, if: [t > 0.1, t < 1]}
simulation: {duration: 1.2}

#$ run --no-plots
#? len(of("impact")) == 2 and all(hit.name in ["point.two.level", "shape.one.ledge"] for hit in of("impact"))
#? all(near(hit.t, 0.5 + sqrt(0.07), 1e-9) for hit in of("impact")) and near([it.t for it in of("release")], [1, 1])
#? near([final.y1, final.y2, final.y3], [0.7, 0.7, -2.4], 1e-8) and json.min_gap > -1e-9 and not json.warnings
#$ run --no-plots --duration 0.252 --save-state rising.json
#? final.y1 > 0.9
#$ run --no-plots --resume rising.json
#? near([final.y1, final.y2, final.y3], [0.7, 0.7, -2.4], 1e-8)
