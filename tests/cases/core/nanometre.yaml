# Closed form: an oscillator of 1 nm beside a large, slow one.
coordinates: {X: {initial: 1e6, rate: 1e3}, x: 1e-9}
kinetic_energy: der(X)^2/2+der(x)^2/2
potential_energy: 100*x^2/2
simulation: {duration: 10}

#$ run --no-plots
#? near(final.x*1e9,cos(100),1e-4)
