# Closed form: x³ − x = p has folds at p = ±2/√27, and three rest poses between them, of which the middle one is unstable.
# With the damping c − x², a pose at |x| > √c loses its stability in an oscillation.
parameters: {p: -1, c: 100}
coordinates: {x: -1.3}
kinetic_energy: der(x)^2 / 2
potential_energy: x^4/4 - x^2/2 - p*x
loads: {drag: {coordinate: x, force: -(c - x^2)*der(x)}}

#$ equilibrium --vary p=-1:1:5
#? [it["kind"] for it in json.bifurcations] == ["fold", "fold"]
#? near([it["value"] for it in json.bifurcations], [2/sqrt(27), -2/sqrt(27)], 1e-9)
#: middle = [it for it in json.points if it["value"] == 0]
#? near([it["columns"]["x"] for it in middle], [-1, 0, 1], 1e-9) and [it["stable"] for it in middle] == [True, False, True]
#$ equilibrium --no-plots --vary p=1:10:4 --set c=4 --set x=1.3
#? [it["kind"] for it in json.bifurcations] == ["hopf"] and near(json.bifurcations[0]["value"], 6, 1e-8)
#$ equilibrium --vary x=1:2:3
#? status == 2 and "`x` is not a parameter" in stderr
