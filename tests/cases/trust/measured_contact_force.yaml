# Closed form. A mass falls for 1 s and stays down, and then the floor carries 10 + 5·sin(2πt) for 3 s.
# The one output reads a force only through a `step`, which has no derivative.
parameters: {fallbacks: 10}
coordinates: {y: 5}
kinetic_energy: der(y)^2 / 2
potential_energy: fallbacks * y
loads: {press: {coordinate: y, force: -5 * sin(2 * pi * t) * step(t - 1)}}
contacts: {floor: {gap: y, restitution: 0}}
outputs: {overloaded: step(floor.force - 12.5)}
simulation: {duration: 4, sample: 4}

#$ run --no-plots
#? near([json["max"].overloaded, json.rms.overloaded], [1, 0.5], 1e-7)
#$ sweep --no-plots --vary fallbacks=10:10:1
#? near(rows[0]["rms(overloaded)"], 0.5, 1e-7) and [rows[0].fallbacks, rows[0].run.fallbacks] == [10, 0]
