# Closed form: the lever points at the pin, to within the angle that the clearance has at the pin's distance.
parts: {it: {use: ../../../models/pin_in_slot.yaml}}
gravity: [0, -9.81]
simulation: {duration: 1}

#$ run --no-plots
#: pin = lambda t: [-0.08 * sin(4 * pi * t), 0.2 + 0.08 * cos(4 * pi * t)]
#: off = [1000 * (pin(row.t)[0] * cos(row["it.swing"]) + pin(row.t)[1] * sin(row["it.swing"])) for row in rows]
#? near([min(off), max(off)], [-0.5, 0.5])
