# Closed form: a heavy ball that lands on two light ones stops on them, and the floor then bears all three.
parameters: {M: 1e6}
coordinates: {a: 0.1, b: 0.3, c: 0.55}
gravity: [0, -10]
frames: {A: {translate: [0, a]}, B: {translate: [0, b]}, C: {translate: [0, c]}}
bodies: {A: {mass: 1}, B: {mass: 1}, C: {mass: M}}
contacts:
  floor: {points: [A], planes: [world], radius: 0.1, restitution: 0}
  balls: {spheres: [A, B, C], radius: 0.1, restitution: 0}
outputs: {push: floor.A.world.force}
simulation: {method: stepping, step: 2e-3, duration: 1}

#$ run --no-plots
#? near([final.a, final.b, final.c], [0.1, 0.3, 0.5], 1e-5) and near(final.push, 1e7 + 20) and json.min_gap > -1e-5
#? json.warnings == []
