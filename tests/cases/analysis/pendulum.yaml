# Closed form: a pendulum rests hanging or upright, whichever is nearer; ω² = g/l, with the damping ratio c/(2·m·l²·ω).
parameters: {c: 0, torque: 0}
coordinates: {theta: 1}
gravity: [0, -10]
frames:
  arm: {rotate: theta}
bodies:
  arm: {mass: 2, center: [0, -0.4]}
loads:
  drive: {coordinate: theta, force: torque - c*der(theta)}

#$ equilibrium
#? near(columns.theta, 0, 1e-12) and json.stable
#$ equilibrium --set theta=1.5
#? near(columns.theta, 0, 1e-12) and json.stable
#$ equilibrium --set theta=pi/2
#? near(columns.theta, 0, 1e-12) and json.stable
#$ equilibrium --set theta=1.7
#? near(columns.theta, pi, 1e-12) and not json.stable
#$ equilibrium --set theta=pi
#? near(columns.theta, pi, 1e-12) and not json.stable
#$ equilibrium --set theta=20 --set torque=4 --set "der(theta)=3"
#? near(columns.theta, 6*pi + pi/6, 1e-12) and columns["der(theta)"] == 0
#$ equilibrium --set torque=8.1
#? status == 1 and "no rest pose" in stderr and "`theta`" in stderr
#$ linearize --at-equilibrium --set c=0.32
#? near(json.frequencies_hz, [5 / (2*pi)], 1e-12) and near(json.modes[0]["damping_ratio"], 0.1, 1e-12) and stderr == ""
#$ linearize --at-equilibrium --set c=3.2
#? json.frequencies_hz == [] and near(json.eigenvalues, [[-5, 0], [-5, 0]], 1e-7)
#$ linearize
#? near(json.A, [[0, 1], [-25*cos(1), 0]], 1e-12) and "neither rest nor steady" in stderr
#$ linearize --input theta
#? status == 2 and "parameter" in stderr
#$ linearize --output thetaa
#? status == 2 and "`theta`" in stderr
