# Closed form: the same, with the wire as a constraint. Each quarter swing takes √(4h/g).
coordinates: {x: 1, y: 1}
kinetic_energy: (der(x)^2 + der(y)^2) / 2
potential_energy: 4*y
constraints: {wire: y = abs(x)}
simulation: {duration: 6}

#$ run --no-plots
#? near([final.x, final["der(x)"]], [-1, 0], 1e-7) and near([turn.t for turn in of("switch")], [1, 3, 5], 1e-7)
