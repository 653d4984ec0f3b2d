# Closed form: a shelf is off from t = 0.1 to 0.3, so what rests on it falls through, and goes on falling although the
# shelf is back. What is thrown up from below passes it, and lands on it.
coordinates: {a: 0, b: {initial: -2, rate: 8}, c: 0.1, d: {initial: -2, rate: 8}}
gravity: [0, -10]
frames: {A: {translate: [0, a]}, B: {translate: [1, b]}, C: {translate: [2, c]}, D: {translate: [3, d]}}
bodies: {A: {mass: 1}, B: {mass: 1}, C: {mass: 1}, D: {mass: 1}}
contacts:
  first: {gap: a, restitution: 0, if: abs(t - 0.2) > 0.1}
  second: {gap: b, restitution: 0, if: t > 0.1}
  third: {points: [C], planes: [world], radius: 0.1, restitution: 0, if: abs(t - 0.2) > 0.1}
  fourth: {points: [D], planes: [world], radius: 0.1, restitution: 0, if: t > 0.1}
simulation: {method: stepping, step: 1e-3, duration: 2}

#$ run --no-plots
#? near([final.a, final.c - 0.1], [-18.05, -18.05], 2e-3) and near([final.b, final.d], [0, 0.1], 1e-9)
#? json.min_gap > -1e-9 and json.warnings == []
#: whole = [final.a, final.b, final.c, final.d]

#$ run --no-plots --duration 0.305 --save-state state.json
#$ run --no-plots --resume state.json
#? near([final.a, final.b, final.c, final.d], whole, 1e-9)
