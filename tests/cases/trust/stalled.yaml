# A mass of 1e-24 kg on a spring of 1 N/m swings 1.6e11 times a second, which no run can follow for ten seconds. The run
# must soon give up, and name it rather than its slow neighbour. Over 1e-10 s it is x = cos(1e12·t).
coordinates: {slow: 1, x: 1}
kinetic_energy: der(slow)^2 / 2 + 1e-24 * der(x)^2 / 2
potential_energy: slow^2 / 2 + x^2 / 2

#$ run --no-plots
#? status == 1 and json.status == "failed" and json.steps < 500000
#? "the run has stopped making progress: `x` holds its steps to" in stderr and "a mass that is far too small" in stderr
#$ run --no-plots --duration 1e-10
#? near(final.x, cos(100))
