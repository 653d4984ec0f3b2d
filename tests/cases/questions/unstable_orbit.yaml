# Closed form: x'' = k·x + cos(w·t) has the orbit −cos(w·t)/(k + w²), with the multipliers exp(±√k·T).
# At k = 100 one shot magnifies an error by 5e13, so only several can find it.
parameters: {k: 100, w: 2}
coordinates: {x: -0.0096}
kinetic_energy: der(x)^2 / 2
loads: {push: {coordinate: x, force: k*x + cos(w*t)}}

#$ orbit --period 2*pi/w
#? near([json.state["x"], json.state["der(x)"]], [-1/104, 0], 1e-9) and not json.stable
#? near(log(json.multipliers[0][0]), 10*pi, 1e-8) and json.files == ["orbit.png", "multipliers.png"]
#$ orbit --no-plots --period 2*pi/w --set k=1 --vary w=1:3:3
#? near([it["state"]["x"] for it in json.points], [-1/2, -1/5, -1/10], 1e-8) and json.bifurcations == []
#$ orbit --no-plots --period 3 --set k=1
#? status == 1 and "does not repeat after 3" in stderr
