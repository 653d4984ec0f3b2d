# The energy itself jumps with this relay, so each switching would do work, and no combination of the sides is the
# motion. The run must say so, and soon.
coordinates: {x: 1}
kinetic_energy: der(x)^2 / 2
potential_energy: step(level)*x^2
states: {level: {initial: 1, rate: -sign(level)}}
simulation: {duration: 3}

#$ run --no-plots --max-steps 5000
#? status == 1 and "at t = 1, " in stderr and "back and forth" in stderr and "`level`" in stderr
