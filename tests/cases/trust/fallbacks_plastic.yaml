# A block that fits exactly between two elastic walls would rebound for ever. The plastic impact that ends this takes
# all of m·v²/2, and the run must say so. With a clearance c it is struck at t = c/v, 3·c/v and so on, and keeps its speed.
parameters: {clearance: 0}
coordinates: {x: {initial: 0, rate: 3}}
kinetic_energy: 2 * der(x)^2 / 2
contacts:
  left: {gap: clearance + x}
  right: {gap: clearance - x}
simulation: {duration: 1}

#$ run --no-plots
#? json.fallbacks == 1 and near(final["der(x)"], 0, 1e-12) and json.energy_error < 1e-12
#? len(json.warnings) == 1 and "ended with a plastic impact: at t = 0, taking 9 of energy" in json.warnings[0]
#$ run --no-plots --set clearance=0.4
#? json.fallbacks == 0 and json.warnings == [] and json.impacts == 4 and near(final["der(x)"], 3, 1e-12)
#$ sweep --no-plots --vary clearance=0:0.4:3
#? [row.fallbacks for row in rows] == [1, 0, 0] and "ended with a plastic impact" in stderr
