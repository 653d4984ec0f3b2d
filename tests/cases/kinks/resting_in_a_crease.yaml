# A body that lies in the crease of a potential is pushed back from both sides. The run must say so, and soon.
coordinates: {x: 0, y: {initial: 0, rate: -2}}
tables: {vee: {points: [[-1, 0.6], [0, 0], [1, 0.1]], interpolation: linear}}
kinetic_energy: (der(x)^2 + der(y)^2) / 2
potential_energy: vee(x) + 2*y^2
simulation: {duration: 3}

#$ run --no-plots --max-steps 50000
#? status == 1 and "back and forth" in stderr and "potential_energy" in stderr
