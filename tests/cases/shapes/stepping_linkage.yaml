# Closed form: three equal cranks under one coupler, one of them redundant, swing as one pendulum of unit length. At the
# bottom θ̇² = 2g·(1 − cos θ₀), and the pins lift the coupler with g + θ̇².
coordinates:
  a: {initial: 1.2}
  b: {guess: 1.2}
  c: {guess: 1.2}
  x: {guess: 0.9}
  y: {guess: -0.4}
  tilt: {guess: 0}
gravity: [0, -10]
frames:
  pin_b: {translate: [1, 0]}
  pin_c: {translate: [2, 0]}
  crank_a: {rotate: a}
  crank_b: {parent: pin_b, rotate: b}
  crank_c: {parent: pin_c, rotate: c}
  tip_a: {parent: crank_a, translate: [0, -1]}
  tip_b: {parent: crank_b, translate: [0, -1]}
  tip_c: {parent: crank_c, translate: [0, -1]}
  coupler: {translate: [x, y], rotate: tilt}
  middle: {parent: coupler, translate: [1, 0]}
  end: {parent: coupler, translate: [2, 0]}
bodies: {tip_a: {mass: 1}, tip_b: {mass: 1}, tip_c: {mass: 1}, middle: {mass: 1}}
constraints:
  first: {coincide: [tip_a, coupler]}
  second: {coincide: [tip_b, middle]}
  third: {coincide: [tip_c, end]}
outputs: {lift: "first.fy + second.fy + third.fy"}
simulation: {method: stepping, step: 2e-3, duration: 5, sample: 0.003}

#$ run --no-plots
#: fastest = 20 * (1 - cos(1.2))
#? near(max(row["der(a)"]**2 for row in rows), fastest, 1e-4) and near(max(abs(row.lift) for row in rows), 10 + fastest, 1e-3)
#? json.constraint_error < 1e-12 and json.energy_error < 1e-4 and json.warnings == []
