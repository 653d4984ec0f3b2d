# Closed form: a drive that starts at once gives its mass the speed, and does that work.
coordinates: {x: 0}
kinetic_energy: 3 * der(x)^2 / 2
constraints: {drive: x = 2 * max(0, t - 1)}
simulation: {duration: 2}

#$ run --no-plots
#? near([final.x, final.energy.work], [2, 6], 1e-9)
