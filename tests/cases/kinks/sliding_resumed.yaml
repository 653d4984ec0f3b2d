# A pull of t/4 overcomes a dry friction of 1, and the slope 1 of a crease, at t = 4; both speeds are then (t − 4)²/8.
# A run that resumes finds from the state alone that it is held. With twice the pull, it leaves at once.
parameters: {pull: 0.25}
coordinates: {x: {initial: 0, rate: 1}, y: 0}
kinetic_energy: (der(x)^2 + der(y)^2) / 2
potential_energy: abs(y)
loads: {first: {coordinate: x, force: pull*t - sign(der(x))}, second: {coordinate: y, force: pull*t}}
outputs: {side: sign(der(x))}
simulation: {duration: 6}

#$ run --no-plots --duration 3 --save-state held.json
#$ run --no-plots --resume held.json
#? near([rows[0].side, final["der(x)"], final["der(y)"]], [0.75, 0.5, 0.5], 1e-10) and len(of("stick")) == 0
#? near([event.t for event in of("slip")], [4, 4], 1e-10)
#$ run --no-plots --resume held.json --set pull=0.5
#? near([final["der(x)"], final["der(y)"]], [3.75, 3.75], 1e-9)
#$ run --no-plots --resume held.json --set pull=-0.5
#? near([final["der(x)"], final["der(y)"]], [-3.75, -3.75], 1e-9)
