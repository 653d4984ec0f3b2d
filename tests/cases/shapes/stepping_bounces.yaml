# Closed form: dropped from 1.25 at g = 10, a ball lands at t = 0.5 and rises to e²·1.25. Flight is exact, and a bounce
# is off by the distance of one step at most.
parameters: {e: 0.5, v: 0}
coordinates: {y: {initial: 1.25, rate: v}}
gravity: [0, -10]
frames: {ball: {translate: [0, y]}}
bodies: {ball: {mass: 2}}
contacts: {floor: {gap: y, restitution: e}}
outputs: {push: floor.force, fall: der(der(y))}
simulation: {method: stepping, step: 1e-3, duration: 3, sample: 0.0125}

#$ run --no-plots
#? json.method == "stepping" and json.steps == 3000 and json.warnings == [] and events == []
#? all(near(row.y, 1.25 - 5 * row.t**2, 1e-12) and near(row.fall, -10, 1e-9) for row in rows[:39])
#? near(at(0.75).y, 0.3125, 6e-3) and near(at(1.125).y, 0.078125, 6e-3)
#? near([final.y, final["der(y)"], final.push], [0, 0, 20], 1e-9) and json.min_gap > -1e-12 and json.energy_error < 1e-12
#: sampled = at(0.75).y

# Rows do not change the motion.
#$ run --no-plots --sample 0.25
#? at(0.75).y == sampled

# An elastic ball keeps its energy.
#$ run --no-plots --set e=1 --duration 20
#? near(final.energy.total, 25, 1e-10) and json.warnings == []

# One that would go far past the floor in a step does not.
#$ run --no-plots --set v=-5000 --set e=0
#? json.min_gap > -1e-9 and near(final.y, 0, 1e-9)

# One that starts on the floor, and into it, rebounds at once.
#$ run --no-plots --set y=0 --set v=-4 --duration 0.2
#? near([final.y, final["der(y)"]], [0.2, 0], 0.011) and json.min_gap > -1e-9
