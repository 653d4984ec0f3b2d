# Two constraints that agree at the start, and at no other time.
coordinates: {x: 0}
kinetic_energy: der(x)^2 / 2
constraints: {still: x = 0, going: x = t^3}

#$ run --no-plots
#? status == 1 and json.t < 0.1 and "`still`" in stderr and "`going`" in stderr
