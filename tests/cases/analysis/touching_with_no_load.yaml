# A floor that carries nothing holds nothing: the least push lifts the mass off it, which no linear model shows.
parameters: {weight: 10}
coordinates: {y: 0}
kinetic_energy: der(y)^2 / 2
potential_energy: weight * y + y^2 / 2
contacts: {floor: {gap: y}}

#$ linearize
#? json.states == [] and json.warnings == []
#$ linearize --set weight=0
#? "keeps `floor` closed" in stderr
