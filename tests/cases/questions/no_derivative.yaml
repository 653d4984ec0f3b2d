# Closed form: a ball thrown up at v reaches v²/20, and so just touches a ceiling at 5 if v = 10. Two balls dropped
# from one height land together. At t = 1 the first lands on a row's time, and y(1.5) = 5·e − 1.25 has the slope 5 by e.
parameters: {v: 0, h: 5, e: 0.8, other: 20, ceiling: 100}
coordinates: {y: {initial: h, rate: v}, z: other}
kinetic_energy: (der(y)^2 + der(z)^2) / 2
potential_energy: 10*(y + z)
contacts: {floor: {gap: y, restitution: e}, mat: {gap: z, restitution: e}, roof: {gap: ceiling - y}}
outputs: {is_low: step(2 - y)}
simulation: {duration: 1.5, sample: 0.25}

#$ gradient --of y --by e --by h
#? near([json.gradient["y"]["e"], json.gradient["y"]["h"]], [5, 0.1], 1e-9) and json.warnings == [] and json.files == ["gradient.png"]
#$ gradient --no-plots --of y --by v --set v=10 --set ceiling=10
#? "at t = 1, `roof` is only just touched" in stderr
#$ gradient --no-plots --of y --by v --set v=10 --set ceiling=10 --duration 1.3
#? "at t = 1, `roof` is only just touched" in stderr
#$ gradient --no-plots --of y --by v --set v=10 --set ceiling=10.01
#? json.warnings == [] and near(json.gradient["y"]["v"], 1.5)
#$ gradient --no-plots --of y --by h --set other=5
#? "at t = 1," in stderr and "coincides with another event" in stderr
#$ gradient --no-plots --of y --by e --set other=5
#? json.warnings == []
#$ gradient --no-plots --of der(y) --by h --duration 1
#? "`floor` happens just as the run ends" in stderr
#$ gradient --no-plots --of integral(is_low) --by h
#? "`is_low` jumps where the motion has no event" in stderr
#$ gradient --no-plots --of max(abs(y)) --by h
#? status == 2 and "add it to the model's `outputs`" in stderr
