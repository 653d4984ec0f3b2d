# bounces.csv is the closed form for a drop from 1.25 with a restitution of 0.7. The fit starts on the bound of 1.
parameters: {e: 1}
coordinates: {y: 1}
kinetic_energy: der(y)^2 / 2
potential_energy: 9.81 * y
contacts:
  floor: {gap: y, restitution: e}

#$ fit --data {dir}/bounces.csv --free e --free y --free "der(y)"
#? near([json.parameters[name] for name in ("e", "y", "der(y)")], [0.7, 1.25, 0], 1e-6) and json.rms < 1e-7
