# Closed form: ω² = g/l; the rod pulls with m·g, and a moved support drags the bob: ẍ = −ω²(x − shift).
parameters: {l: 2, shift: 0, m: 3}
coordinates: {x: 1.2, y: {guess: -1}}
gravity: [0, -10]
frames:
  bob: {translate: [x, y]}
bodies:
  bob: {mass: m}
constraints:
  rod: sqrt((x - shift)^2 + y^2) = l

#$ equilibrium
#? near([columns.x, columns.y, columns.rod.force], [0, -2, -30], 1e-11) and json.stable
#$ linearize --at-equilibrium --input shift --input l --input m --output y --output rod.force
#? json.states == ["x", "der(x)"] and near(json.A, [[0, 1], [-5, 0]], 1e-11)
#? near(json.B, [[0, 0, 0], [5, 0, 0]], 1e-11) and near(json.D, [[0, -1, 0], [0, 0, -10]], 1e-11)
#$ linearize --output y --output rod.force --set "der(x)=0.8"
#: s = 0.6
#: c = 0.8
#? near(json.C[0], [s / c, 0], 1e-12)
#? near(json.C[1], [30 * s / c / 2 - 3 * 0.64 * s / c**4 / 2, -3 * 0.8 / c**2], 1e-12)
