# Closed form: a force that the table makes h·t/w moves a unit mass by h·t³/(6·w).
parameters: {h: 3, w: 2}
coordinates: {x: 0}
kinetic_energy: der(x)^2 / 2
tables: {ramp: {points: [[0, 0], [w, h]], interpolation: linear}}
loads: {push: {coordinate: x, force: ramp(t)}}
simulation: {duration: 1}

#$ gradient --no-plots --of x --by h --by w
#? near([json.gradient["x"]["h"], json.gradient["x"]["w"]], [1/12, -1/8], 1e-8)
#$ optimize --no-plots --free h --minimize h --such-that 'x >= 1'
#? near(json.parameters["h"], 12)
