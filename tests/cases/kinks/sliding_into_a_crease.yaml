# A damped body crosses the crease of |x| ever faster, and comes to rest in it; all its energy of 1 is then lost.
# From t = 400 a push grows at the rate 1, and overcomes the slope at t = 401. By the closed form of x″ + c·x′ = s, with
# s the time since then, the speed is s/c − (1 − exp(−c·s))/c².
parameters: {c: 1, dry: 0}
coordinates: {x: 1}
kinetic_energy: der(x)^2 / 2
potential_energy: abs(x)
loads: {push: {coordinate: x, force: "max(0, t - 400) - c*der(x) - dry*sign(der(x))"}}
simulation: {duration: 402, sample: 1}

#$ run --no-plots
#? near([at(400).x, at(400)["der(x)"], at(400).energy.work], [0, 0, -1], 1e-7) and json.energy_error < 1e-7
#? near([of("slip")[-1].t, final["der(x)"]], [401, exp(-1)], 1e-9) and "warning" not in stderr
#$ run --no-plots --set c=0 --set dry=0.5
#? near([at(400).x, at(400)["der(x)"], at(400).energy.work, final["der(x)"]], [0, 0, -1, 0.125], 1e-7)
#$ run --no-plots --set c=0.1 --tolerance 1e-9
#? near([at(400).x, at(400)["der(x)"], final["der(x)"]], [0, 0, 10 - 100*(1 - exp(-0.1))], 1e-8)
#? "crossings" in stderr and "potential_energy" in stderr
