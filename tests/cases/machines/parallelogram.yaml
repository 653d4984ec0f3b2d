# Closed form: a plank on two massless links of length l swings as a simple pendulum, and each link bears half its weight.
parameters: {l: 2}
coordinates: {a: 0.5}
gravity: [0, -10]
bodies: {left: {}, right: {}, plank: {mass: 3, inertia: 1, center: [0.5, -l]}}
joints:
  a: {hinge: [world, left]}
  b: {hinge: [left, plank], at: [0, -l]}
  c: {hinge: [plank, right], at: [1, -l]}
  d: {hinge: [world, right], at: [1, 0]}
outputs: {on_a: a.fy, on_b: b.fy, on_c: c.fy, on_d: d.fy, turn: {value: d, unit: deg, label: Swing}, again: turn}

#$ equilibrium
#? near([columns.a, columns.on_a, columns.on_b, columns.on_c, columns.on_d], [0, 15, 15, -15, 15]) and json.stable
#$ linearize --at-equilibrium
#? near(json.frequencies_hz, [sqrt(5) / (2 * pi)], 1e-9)
#$ sweep --no-plots --vary l=1:3:3
#? all(near([row["max(turn)"], row["min(again)"]], [90 / pi, -0.5]) for row in rows)
#$ run --no-plots --duration 1 --save-state swing.json
#? near([json.max.turn, final.turn], [90 / pi, final.again * 180 / pi])
#$ run --no-plots --duration 3 --resume swing.json
#? all(near(row["der(d)"]**2, 10 * (cos(row.a) - cos(0.5))) for row in rows) and near(rows[0].t, 1)
