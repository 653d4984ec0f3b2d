# Closed form: the start is the point of the circle nearest the guess.
coordinates: {x: {guess: 3}, y: {guess: 4}}
kinetic_energy: (der(x)^2 + der(y)^2) / 2
constraints: {circle: x^2 + y^2 = 1}

#$ eval
#? near([columns.x, columns.y], [0.6, 0.8], 1e-7)
#$ eval --set x=0.8
#? near([columns.x, columns.y], [0.8, 0.6], 1e-12)
