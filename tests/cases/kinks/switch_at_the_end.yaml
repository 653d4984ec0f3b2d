# step(0) is 1, in the last row too.
coordinates: {x: 0}
kinetic_energy: der(x)^2 / 2
outputs: {push: step(t - 0.9)}
loads: {drive: {coordinate: x, force: push}}
simulation: {duration: 0.9, sample: 0.3}

#$ run --no-plots
#? [row.push for row in rows] == [0, 0, 0, 1]
