# A piston drives a ball into a wall. No rigid motion goes on from t = 2.
coordinates: {x: 1}
kinetic_energy: der(x)^2 / 2
contacts:
  piston: {gap: x - t, restitution: 0}
  wall: {gap: 2 - x, restitution: 0}

#$ run --no-plots
#? status == 1 and near(json.t, 2) and "jams" in stderr
