# The mass is 1 on the way in and 4 on the way out. The rebound has e² of the energy ½, so its speed is e/2.
parameters: {e: 1}
coordinates: {x: {initial: 1, rate: -1}}
kinetic_energy: der(x)^2/2 + 3*max(0, der(x))^2/2
contacts: {wall: {gap: x, restitution: e}}
simulation: {duration: 2}

#$ run --no-plots
#? near(final["der(x)"], 0.5, 1e-9) and near(final["energy.work"], 0, 1e-9) and len(of("switch")) == 1
#$ run --no-plots --set e=0.6
#? near(final["der(x)"], 0.3, 1e-9) and near(of("impact")[0].impulse, 1 + 4*0.3, 1e-9)
