# Closed form: the rest poses x = 0 and x = s·p cross at p = 0, and exchange their stability there.
parameters: {p: -1, s: 1}
coordinates: {x: 0}
kinetic_energy: der(x)^2 / 2
loads: {all: {coordinate: x, force: p*x - x^2/s - der(x)}}

#$ equilibrium --no-plots --vary p=-1:1:5
#? [it["kind"] for it in json.bifurcations] == ["branch"] and near(json.bifurcations[0]["value"], 0, 1e-10)
#: others = [it for it in json.points if it["branch"] > 0]
#? near(sorted([it["columns"]["x"] for it in others]), [-1, -0.5, 0.5, 1], 1e-9)
#? all(it["stable"] == (it["value"] > 0) for it in others)
#$ equilibrium --no-plots --vary p=-1:1:4 --set s=0.1
#? near(sorted([it["columns"]["x"] for it in json.points if it["branch"] > 0]), [-0.1, -1/30, 1/30, 0.1], 1e-9)
#$ optimize --no-plots --free s --maximize s
#? status == 1 and "`s` goes on without bound" in stderr
