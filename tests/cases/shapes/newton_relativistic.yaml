# Closed form: by Newton's law a particle leaves each wall of a corner at e times its speed towards it, whatever the Lagrangian.
coordinates: {x: {initial: 0.6, rate: -0.6}, y: {initial: 0.79, rate: -0.79}}
kinetic_energy: -sqrt(1 - der(x)^2 - der(y)^2)
contacts:
  left: {gap: x, restitution: 0.5, law: newton}
  floor: {gap: y, restitution: 0.9, law: newton}
simulation: {duration: 2}

#$ run --no-plots
#? near([final.x, final.y], [0.3, 0.711], 1e-8) and json.energy_error < 1e-8 and json.warnings == []

#$ run --no-plots --method stepping
#? status == 2 and "quadratic in the rates" in stderr
