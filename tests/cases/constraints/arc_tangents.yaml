# Closed form. Two masses circle at w and −2w rad/s. Pointers are tied to sums of their bearings, so they turn evenly,
# and no constraint has any force.
parameters: {w: 1, ratio: 0.3}
coordinates:
  x: 1
  y: {initial: 0, rate: w}
  u: 1
  v: {initial: 0, rate: -2 * w}
  twice: {guess: 0}
  geared: {guess: 0}
  between: {guess: 0}
  mixed: {guess: 0}
  ahead: {guess: 13}
  folded: {guess: 0}
definitions: {bearing: "atan2(y, x)", other: "atan2(v, u)"}
kinetic_energy: >
  (der(x)^2 + der(y)^2 + der(u)^2 + der(v)^2
  + der(twice)^2 + der(geared)^2 + der(between)^2 + der(mixed)^2 + der(ahead)^2 + der(folded)^2) / 2
potential_energy: w^2 * (x^2 + y^2 + 4 * u^2 + 4 * v^2) / 2
constraints:
  c1: twice = 2 * bearing
  c2: geared / ratio = bearing
  c3: bearing - other = between
  c4: mixed = bearing + ratio * other
  c5: ahead = bearing
  c6: folded = max(bearing, -100)
outputs: {shown: bearing}
simulation: {duration: 20, tolerance: 1e-10}

#$ run --no-plots
#: pointers = lambda: [final.twice, final.geared, final.between, final.mixed, final.ahead - 4 * pi, final.folded]
#? near(pointers(), [40, 6, 60, 8, 20, 20]) and near(final.shown, 20 - 6 * pi) and json.warnings == []
#$ run --no-plots --set w=-1 --method implicit
#? near(pointers(), [-40, -6, -60, -8, -20, -20])
#$ run --no-plots --duration 14 --save-state state.json
#$ run --no-plots --resume state.json
#? near(pointers(), [40, 6, 60, 8, 20, 20])
