# The potential is h for x > 0 and 0 beyond, where its switch's guard is flat. Energy is kept: a drop of 0.5 gives the
# speed √2, and a rise of 0.7 is too high.
parameters: {h: 0.5}
coordinates: {x: {initial: 1, rate: -1}}
kinetic_energy: der(x)^2 / 2
potential_energy: h*sign(max(0, x))
simulation: {duration: 2}

#$ run --no-plots
#? near([final["der(x)"], final.energy.work], [-sqrt(2), 0], 1e-9)
#$ run --no-plots --set h=-0.7
#? near([final["der(x)"], final.energy.work], [1, 0], 1e-9)
