# Closed form: a ram of length u joins masses of 1 and 3, and the first is on a spring: 4·ẍ + 8·x = −3·ü.
parameters: {u: 1}
coordinates: {x: 0, y: {guess: 1}}
kinetic_energy: der(x)^2 / 2 + 3 * der(y)^2 / 2
potential_energy: 4 * x^2
constraints: {ram: y - x = u}
outputs: {speed: der(y), shake: der(der(y))}

#$ linearize --at-equilibrium --input u --output y --output speed --output shake --bode 1:1:1
#? json.states == ["x", "der(x)"] and near(json.B_acceleration, [[0], [-0.75]], 1e-13) and json.B_rate == [[0], [0]]
#? near(json.D, [[1], [0], [0]]) and near(json.D_rate, [[0], [1], [0]]) and near(json.D_acceleration, [[0], [0], [0.25]])
#: w = 2 * pi
#: y = 1 + 3 * w**2 / (8 - 4 * w**2)
#? near([row[0][0] for row in json.frequency_response["values"]], [[y, 0], [0, w * y], [-w**2 * y, 0]], 1e-12)
