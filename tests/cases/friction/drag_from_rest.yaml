# Quadratic drag has a switch at zero speed, which fires just as the slip starts. With a net force of 4 and a drag
# of v², the speed is 2·tanh(2t).
coordinates: {x: 0, y: {initial: 0, rate: 1}}
kinetic_energy: (der(x)^2 + der(y)^2) / 2
constraints: {steady: der(y) = 1}
loads: {push: {coordinate: x, force: 5 - der(x)*abs(der(x))}}
frictions: {rail: {coordinate: x, normal_force: 1, coulomb: 1, law: stick}}
simulation: {duration: 1}

#$ run --no-plots
#? near(final["der(x)"], 2*tanh(2), 1e-8) and len(events) <= 2
#$ run --no-plots --method implicit
#? near(final["der(x)"], 2*tanh(2), 1e-8) and len(events) <= 2
