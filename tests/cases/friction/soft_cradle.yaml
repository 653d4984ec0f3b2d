# Invariants: a cradle with soft balls ends swinging as one, touching with no force but rounding.
parameters: {length: 0.2, radius: 0.015, m: 0.1, e: 0.5}
coordinates: {a1: -30 deg, a2: 0, a3: 0, a4: 0, a5: 0}
gravity: [0, -9.81]
frames:
  cord1: {translate: [-4*radius, 0], rotate: a1}
  cord2: {translate: [-2*radius, 0], rotate: a2}
  cord3: {rotate: a3}
  cord4: {translate: [2*radius, 0], rotate: a4}
  cord5: {translate: [4*radius, 0], rotate: a5}
  ball1: {parent: cord1, translate: [0, -length]}
  ball2: {parent: cord2, translate: [0, -length]}
  ball3: {parent: cord3, translate: [0, -length]}
  ball4: {parent: cord4, translate: [0, -length]}
  ball5: {parent: cord5, translate: [0, -length]}
bodies: {ball1: {mass: m}, ball2: {mass: m}, ball3: {mass: m}, ball4: {mass: m}, ball5: {mass: m}}
contacts:
  row: {spheres: [ball1, ball2, ball3, ball4, ball5], radius: radius, restitution: e}
simulation: {duration: 30}

#$ run --no-plots
#? near([final.a1, final.a2, final.a4, final.a5], [final.a3, final.a3, final.a3, final.a3]) and json.warnings == []
#$ run --no-plots --set e=1
#? near(final.energy.work, 0, 1e-12) and json.warnings == []
