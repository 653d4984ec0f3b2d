# Geometry: 32 balls that fall through the hopper have room to lie side by side, on the floor and within the bin.
parts: {it: {use: ../../../models/hopper.yaml, with: {across: 4, layers: 2, mouth: 35 mm}}}
gravity: [0, 0, -9.81]
simulation: {method: stepping, step: 1 ms, duration: 2, sample: 1}

#$ run --no-plots
#: digits = ["1", "2", "3", "4"]
#: each = lambda holds: all(all(all(holds(i + "_" + j + "_" + k) for k in digits[:2]) for j in digits) for i in digits)
#? each(lambda name: near(100 * final["it.z" + name], 1, 1e-3))
#? each(lambda name: max(abs(final["it.x" + name]), abs(final["it.y" + name])) < 0.12001)
