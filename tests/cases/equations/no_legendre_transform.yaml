# A relativistic particle's Lagrangian is not quadratic in its rate.
coordinates: {x: {initial: 0, rate: 0.5}}
lagrangian: -sqrt(1 - der(x)^2)

#$ derive --form hamilton
#? status == 2 and "not quadratic in the rates" in stderr and "--form steps" in stderr
#$ derive --form steps
#? "conserved_x = " in stdout and "conserved_energy = " in stdout
