# A step is never negative, so it cannot cross zero.
coordinates: {x: 0}
kinetic_energy: der(x)^2 / 2
events:
  late: {when: step(t - 2), stop: true}
  sound: {when: step(t - 2) - 0.5, stop: true}

#$ check
#? "`late` has no crossing" in stderr and "`sound`" not in stderr
