# Closed form: the force is −gain·h·x, so ∂ẍ/∂gain = −h·x. The table is made once, so nothing can be said of h or of `half`.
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
#? status == 2 and "`half` cannot vary" in stderr
#$ fit --data {dir}/bounces.csv --free h
#? status == 2 and "`h` cannot vary" in stderr
#$ linearize --input gain --set half=2
#? near(json.B[1], [-2], 1e-14)
#$ derive --to rust
#: plain = stdout
#$ derive --to rust --set half=2
#? stdout == plain
