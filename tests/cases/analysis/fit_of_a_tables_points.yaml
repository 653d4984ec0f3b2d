# Closed form: the data are the integral of a triangle whose peak is 2, at t = 1: t², and then 3 − (3 − t)²/2.
parameters: {height: 1, at: 1.6}
tables: {pulse: {points: [[0, 0], [at, height], [3, 0]], interpolation: linear, beyond: hold}}
states: {z: {initial: 0, rate: pulse(t)}}

#$ fit --data {dir}/pulse.csv --free height --free at --no-plots
#? near([json.parameters["height"], json.parameters["at"]], [2, 1], 1e-7)
