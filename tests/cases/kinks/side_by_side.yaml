# Separate bodies meet their kinks at one instant, as does a switch of time. Each keeps its own energy: two climb steps
# of 0.3 and 0.18, and one leaves a slope of 45° for the flat.
coordinates:
  x: {initial: 1, rate: -1}
  y: {initial: 1, rate: -1}
  z: {initial: 1, rate: -1}
frames: {bead: {translate: [z, "abs(abs(max(0, z, 0.5*z)))"]}}
bodies: {bead: {mass: 1}}
kinetic_energy: (der(x)^2 + der(y)^2) / 2
potential_energy: 0.3*step(-x) + 0.18*step(-y) + step(t - 1)
simulation: {duration: 2}

#$ run --no-plots
#? near([final["der(x)"], final["der(y)"], final["der(z)"]], [-sqrt(0.4), -0.8, -sqrt(2)], 1e-9)
#? near(final.energy.work, 1, 1e-9) and len(json.warnings) == 0
