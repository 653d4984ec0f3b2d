# Closed form: a spring lifts a block off the floor if it pulls harder than the weight, and a ceiling may stop it.
parameters: {top: 1, ceiling: 5}
coordinates: {y: 0}
kinetic_energy: der(y)^2
potential_energy: 20*y
springs:
  lift: {extension: top - y, stiffness: 50}
contacts:
  floor: {gap: y}
  roof: {gap: ceiling - y}
outputs: {below: floor.force, above: roof.force}

#$ equilibrium
#? near([columns.y, columns.below], [0.6, 0], 1e-12)
#$ equilibrium --set top=0.1 --set y=3
#? near([columns.y, columns.below], [0, 15], 1e-12) and json.stable
#$ equilibrium --set ceiling=0.5
#? near([columns.y, columns.above], [0.5, 5], 1e-12)
#$ linearize --at-equilibrium --set top=0.1 --input top --output below
#? json.states == [] and near(json.D, [[-50]], 1e-12)
