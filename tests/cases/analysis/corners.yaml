# Closed form: with a slope `left` for x < 0 and `right` for x > 0, the pose x = 0 is stable only if both restore.
parameters: {left: 1, right: 1, tabled: 0}
coordinates: {x: 0}
tables:
  vee: {points: [[-1, 1], [0, 0], [1, 1]], interpolation: linear}
kinetic_energy: der(x)^2 / 2
loads:
  spring: {coordinate: x, force: -left * x - (right - left) * max(0, x)}
  curve: {coordinate: x, force: -tabled * vee(x)}

#$ equilibrium
#? json.stable and json.warnings == []
#$ equilibrium --set right=100
#? json.stable and "`spring` is exactly where it switches" in stderr
#$ equilibrium --set left=3 --set right=-1
#? not json.stable
#$ equilibrium --set tabled=0.5
#? json.stable and "`curve` is exactly where it switches" in stderr
#$ equilibrium --set tabled=2
#? not json.stable
