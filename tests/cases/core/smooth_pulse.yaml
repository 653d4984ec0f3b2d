# Closed form: the area of a Gaussian pulse, 0.2 s wide in 100 s.
coordinates: {x: 0}
kinetic_energy: der(x)^2/2
loads: {l: {coordinate: x, force: exp(-((t-37)/0.2)^2)}}
simulation: {duration: 100}

#$ run --no-plots
#? near(final["der(x)"],.2*sqrt(pi))
