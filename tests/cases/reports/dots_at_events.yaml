# Closed form: a ball from 5 m lands at t = 1, 2 and 2.5. Plots at events are drawn, and go with what is left out.
coordinates: {y: 5}
kinetic_energy: der(y)^2 / 2
potential_energy: 10 * y
contacts: {floor: {gap: y, restitution: 0.5}}
events: {strobe: {every: 0.1}}
plots:
  rebounds: {y: der(y), at: floor, title: 'Speeds "#1" to 3'}
  flashes: {x: y, y: der(y), at: strobe}
  rests: {y: y, at: floor.rest}
simulation: {duration: 2.6}

#$ run
#? near([it.t for it in of("impact")], [1, 2, 2.5])
#? picture("rebounds.png") and picture("flashes.png") and picture("rests.png")
#$ run --without floor
#? "flashes.png" in json.files and "rebounds.png" not in json.files and "rests.png" not in json.files
