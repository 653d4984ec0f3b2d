# Closed form: from a slack start off to one side, a weight hangs at l + m·g/k, swings at √(g/length), bounces at √(k/m).
parameters: {k: 1000}
coordinates: {x: 0.8, y: 0.3}
gravity: [0, -10]
frames:
  weight: {translate: [x, y]}
bodies:
  weight: {mass: 5}
cables:
  rope: {path: [{point: world}, {point: weight}], length: 2, stiffness: k}

#$ equilibrium
#? near([columns.x, columns.y, columns.rope.tension], [0, -2.05, 50], 1e-11) and json.stable
#$ equilibrium --set k=1e9
#? near([columns.x, columns.y], [0, -2 - 5e-8], 1e-11) and json.stable
#$ equilibrium --set k=1e9 --set x=30
#? near([columns.x, columns.y], [0, -2 - 5e-8], 1e-11) and json.stable
#$ linearize --at-equilibrium
#? near(json.frequencies_hz, [sqrt(10 / 2.05) / (2*pi), sqrt(200) / (2*pi)], 1e-11)
#? [[share["name"] for share in mode["shape"]] for mode in json.modes] == [["x"], ["y"]]
#$ linearize --set x=0 --set y=-2
#? "switches" in stderr
