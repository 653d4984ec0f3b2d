# Fixed steps log no impact, so an event that follows one could never fire.
coordinates: {y: 1}
states: {count: 0}
kinetic_energy: der(y)^2 / 2
potential_energy: 10*y
contacts: {floor: {gap: y}}
events: {tally: {after: floor.impact, set: {count: count + 1}}}

#$ run --no-plots --method stepping
#? status == 2 and "`tally` comes `after` a contact event" in stderr
