# Closed form: the kick at t = 1 happens once, also if the run is saved at that instant.
coordinates: {x: 0}
kinetic_energy: der(x)^2/2
events: {e: {when: t-1, set: {der(x): der(x)+1}}}
simulation: {duration: 2}

#$ run --no-plots
#? near(final.x,1)
#$ run --no-plots --duration 1 --save-state s.json
#$ run --no-plots --resume s.json
#? near(final.x,1)
