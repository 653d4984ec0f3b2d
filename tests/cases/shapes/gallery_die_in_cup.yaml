# Statics: once the shaking is over, the die lies flat on the bottom, between the walls, which it has never entered.
parts: {it: {use: ../../../models/die_in_cup.yaml}}
gravity: [0, -9.81]
outputs: {aside: it.die.x@it.cup, above: it.die.y@it.cup, carried: it.rattle.die.cup.force}
simulation: {duration: 2}

#$ run --no-plots
#? near([1000 * final.above, sin(2 * final["it.angle"]), final.carried], [8, 0, 0.004 * 9.81])
#? all(abs(row.aside) < 0.017 + 1e-9 and row.above > 0.008 - 1e-9 for row in rows) and max(row.above for row in rows) > 0.04
