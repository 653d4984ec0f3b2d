# The force is 2h throughout, so with h = 2 kept by the saved state, x = 2t².
parameters: {h: 1}
coordinates: {x: 0}
kinetic_energy: der(x)^2 / 2
tables: {push: {points: [[-1, 2*h], [1, 2*h]]}}
loads: {drive: {coordinate: x, force: push(x)}}

#$ run --no-plots --duration 1 --set h=2 --save-state state.json
#$ run --no-plots --duration 2 --resume state.json
#? near(final.x, 8, 1e-9)
#$ run --no-plots --duration 2 --resume state.json --set h=3
#? status == 2 and "unless a table uses it" in stderr
