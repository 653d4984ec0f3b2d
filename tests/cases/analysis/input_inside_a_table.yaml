# Closed form: the force is −gain·h·x, so ∂ẍ/∂gain = −h·x. Likewise ∂ẍ/∂half = −2·gain·x.
parameters: {half: 1.5, h: 2 * half, gain: 1}
coordinates: {x: 0.5}
tables:
  curve: {points: [[0, 0], [1, h]], interpolation: linear}
kinetic_energy: der(x)^2 / 2
loads:
  spring: {coordinate: x, force: -gain * curve(x)}
outputs: {y: x}

#$ linearize --input gain
#? near(json.B[1], [-1.5], 1e-14)
#$ linearize --input half
#? near(json.B[1], [-1], 1e-14) and near(json.A[1], [-3, 0], 1e-14)
#$ sweep --no-plots --set h=3*gain --vary gain=1,2 --duration 1
#? near([row.x for row in rows], [0.5 * cos(sqrt(3)), 0.5 * cos(sqrt(12))])
#$ linearize --input gain --set half=2
#? near(json.B[1], [-2], 1e-14)
#$ derive --to rust
#: plain = stdout
#$ derive --to rust --set half=2
#? stdout == plain
