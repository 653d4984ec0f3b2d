# The format: a reset that breaks a constraint, or enters a contact, is an error that names both.
parameters: {shift: 0, drop: 0}
coordinates: {x: 0, y: 0, z: 1}
kinetic_energy: (der(x)^2 + der(y)^2 + der(z)^2) / 2
constraints: {link: x = y}
contacts: {floor: {gap: z}}
events:
  jump: {when: t - 1, set: {x: x + shift, z: z - drop, der(z): 3}}

#$ run --no-plots
#? near([final.energy.work, events[0].energy_change], [4.5, 4.5], 1e-12)
#$ run --no-plots --set shift=0.5
#? status == 1 and "`jump`" in stderr and "`link`" in stderr and "0.5" in stderr
#$ run --no-plots --set drop=1.25
#? status == 1 and "`jump`" in stderr and "`floor`" in stderr and "0.25" in stderr
