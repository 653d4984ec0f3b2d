# By hand: an upright pole that only touches a wall falls the other way; pressed against it, it stays.
parameters: {press: 0}
coordinates: {x: 0}
kinetic_energy: der(x)^2 / 2
potential_energy: press*x - x^2
contacts:
  wall: {gap: x}

#$ equilibrium
#? columns.x == 0 and not json.stable
#$ equilibrium --set press=1e-4
#? columns.x == 0 and json.stable
