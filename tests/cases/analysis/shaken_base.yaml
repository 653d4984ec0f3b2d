# Closed form: m·ẍ = k·(u − x) + c·(u̇ − ẋ) + f with u = 2·half, so x/u = (k + c·s)/(k + c·s + m·s²).
parameters: {half: 0, u: 2*half, f: 0, k: 8, c: 3, m: 2}
coordinates: {x: 0}
kinetic_energy: m * der(x)^2 / 2
springs: {mount: {extension: x - u, stiffness: k, damping: c}}
loads: {push: {coordinate: x, force: f}}
outputs: {felt: der(der(x))}

#$ linearize --input u --input f --input half --output x --output felt --bode 0.1:10:5
#? near(json.B, [[0, 0, 0], [4, 0.5, 8]], 1e-13) and near(json.B_rate, [[0, 0, 0], [1.5, 0, 3]], 1e-13)
#? near(json.D_rate, [[0, 0, 0], [1.5, 0, 3]], 1e-13) and json.B_acceleration == [[0, 0, 0], [0, 0, 0]]
#: ws = [2 * pi * 10**(k / 2 - 1) for k in range(5)]
#: size = lambda w: (8 - 2 * w**2)**2 + 9 * w**2
#: passed = lambda w, by: [by * (8 * (8 - 2 * w**2) + 9 * w**2) / size(w), -by * 6 * w**3 / size(w)]
#: values = json.frequency_response["values"]
#? near(values[0][0], [passed(w, 1) for w in ws], 1e-12) and near(values[1][2], [passed(w, -2 * w**2) for w in ws], 1e-11)
#? near(values[0][1], [[(8 - 2 * w**2) / size(w), -3 * w / size(w)] for w in ws], 1e-12)
#$ linearize --input half --set u=0
#? json.B_rate == [[0], [0]] and stderr == ""
#$ linearize --input f --input k --input m --output felt
#? json.D_rate == [[0, 0, 0]] and stderr == ""
