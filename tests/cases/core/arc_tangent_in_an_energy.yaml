# Closed forms. A torsion spring on a bearing swings a by 10·sin t. A constant torque gives b = t²/2. A spring on a
# wrapped angle pulls c the short way: from 5 it swings about 2π. A rack that follows a bearing keeps d turning evenly.
coordinates: {a: {initial: 0, rate: 10}, b: 0, c: 5, d: {initial: 0, rate: 2}}
frames:
  arm: {rotate: a}
  tip: {parent: arm, translate: [1, 0]}
  rack: {translate: ["atan2(sin(d), cos(d))", 0]}
bodies: {tip: {mass: 1}, rack: {mass: 1}}
kinetic_energy: (der(b)^2 + der(c)^2) / 2
potential_energy: -atan2(sin(b), cos(b))
springs:
  torsion: {extension: "atan2(tip.y, tip.x)", stiffness: 1}
  detent: {extension: "atan2(sin(c), cos(c))", stiffness: 1}
outputs: {travel: rack.x, bearing: "atan2(tip.y, tip.x)"}
simulation: {duration: 5, tolerance: 1e-10}

#$ run --no-plots
#: found = lambda: [final.a, final.torsion.extension, final.b, final.c, final.travel, final.bearing]
#: expected = [10 * sin(5), 10 * sin(5), 12.5, 2 * pi + (5 - 2 * pi) * cos(5), 10, 10 * sin(5) + 4 * pi]
#? near(found(), expected) and json.warnings == []
#$ run --no-plots --duration 2 --save-state state.json
#$ run --no-plots --resume state.json
#? near(found(), expected)
