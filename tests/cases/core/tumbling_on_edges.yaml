# A box that tumbles about one of its axes lands on two corners at once each time, so it never turns about another.
coordinates:
  z: 0.6
  R: {orientation: {x: -0.331}}
gravity: [0, 0, -9.81]
frames:
  box: {translate: [0, 0, z], rotate: R}
  a1: {parent: box, translate: [0.07, 0.21, 0.26]}
  a2: {parent: box, translate: [-0.07, 0.21, 0.26]}
  b1: {parent: box, translate: [0.07, -0.21, 0.26]}
  b2: {parent: box, translate: [-0.07, -0.21, 0.26]}
  c1: {parent: box, translate: [0.07, 0.21, -0.26]}
  c2: {parent: box, translate: [-0.07, 0.21, -0.26]}
  d1: {parent: box, translate: [0.07, -0.21, -0.26]}
  d2: {parent: box, translate: [-0.07, -0.21, -0.26]}
bodies: {box: {mass: 4, inertia: [0.15, 0.1, 0.065]}}
contacts: {floor: {points: [a1, a2, b1, b2, c1, c2, d1, d2], planes: [world], normal: z}}
simulation: {duration: 3}

#$ run --no-plots
#? len(of("impact")) >= 10 and near([final.R.wy, final.R.wz], [0, 0], 1e-11)
#$ run --no-plots --tolerance 1e-10
#? near([final.R.wy, final.R.wz], [0, 0], 1e-11)
#$ run --no-plots --tolerance 1e-6
#? near([final.R.wy, final.R.wz], [0, 0], 1e-11)
