# Closed form: a rod of mass 1 and inertia 1/3, whose end lies at (−a, −a) from its centre with a² = 1/2, has the
# Delassus matrix [[5/2, −3/2], [−3/2, 5/2]] there. It arrives at the speeds (slip, gap) = (−1, −1) and sticks, and Newton's
# law makes the second +1. The impulses are then (11/8, 13/8), and their work is −11/16. From (1, −1) they are (1/8, 7/8),
# and their work is +1/16 (Kane's paradox).
parameters: {slip: -1}
coordinates: {x: {initial: 0, rate: slip}, y: {initial: 0.1, rate: -1}, a: 0}
kinetic_energy: (der(x)^2 + der(y)^2 + der(a)^2/3) / 2
contacts: {tip: {gap: y - sqrt(0.5)*a, slip: [der(x) + sqrt(0.5)*der(a)], friction: 2, law: newton}}
simulation: {duration: 0.2}

#$ run --no-plots
#? near([final["der(x)"], final["der(y)"], final.energy.work], [3/8, 5/8, -11/16], 1e-9) and json.warnings == []

#$ run --no-plots --set slip=1
#? near([final["der(x)"], final["der(y)"], final.energy.work], [9/8, -1/8, 1/16], 1e-9) and json.energy_error < 1e-9
#? len(json.warnings) == 1 and "gained 0.06" in stderr

#$ run --no-plots --set slip=1 --method stepping
#? near([final["der(x)"], final["der(y)"], final.energy.work], [9/8, -1/8, 1/16], 3e-3) and "by Newton's law" in stderr
