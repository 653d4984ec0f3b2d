# A row of parallelograms stands 2 km off, so the rounding of their pins comes from constants alone. In a short run
# that is far more than the tolerance allows of the motion. With no load, the upright cranks keep their rate.
coordinates:
  a0: {initial: 0, rate: -1}
  a1: {initial: 0, rate: -1}
  a2: {initial: 0, rate: -1}
  a3: {initial: 0, rate: -1}
  c0: {initial: 0, rate: 1}
  c1: {initial: 0, rate: 1}
  c2: {initial: 0, rate: 1}
frames:
  crank0: {translate: [2046, 0], rotate: a0}
  top0: {parent: crank0, translate: [0, 1]}
  crank1: {translate: [2047, 0], rotate: a1}
  top1: {parent: crank1, translate: [0, 1]}
  crank2: {translate: [2048, 0], rotate: a2}
  top2: {parent: crank2, translate: [0, 1]}
  crank3: {translate: [2049, 0], rotate: a3}
  top3: {parent: crank3, translate: [0, 1]}
  link0: {parent: top0, rotate: c0}
  end0: {parent: link0, translate: [1, 0]}
  link1: {parent: top1, rotate: c1}
  end1: {parent: link1, translate: [1, 0]}
  link2: {parent: top2, rotate: c2}
  end2: {parent: link2, translate: [1, 0]}
bodies:
  top0: {mass: 1}
  top1: {mass: 1}
  top2: {mass: 1}
  top3: {mass: 1}
  link0: {mass: 1, inertia: 1}
  link1: {mass: 1, inertia: 1}
  link2: {mass: 1, inertia: 1}
constraints:
  pin0: {coincide: [end0, top1]}
  pin1: {coincide: [end1, top2]}
  pin2: {coincide: [end2, top3]}
simulation: {duration: 1e-4}

#$ run --no-plots
#? near([final.a0, final.a3], [-1e-4, -1e-4], 1e-11) and json.evaluations < 1500
