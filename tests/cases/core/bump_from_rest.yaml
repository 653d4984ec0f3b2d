# Statics: a quarter car stands at its rest pose until a bump comes. The bump's tail moves it by less than its last digit
# at first, which the steps must not try to resolve.
coordinates: {z: 0.6, w: 0.29}
kinetic_energy: 150*der(z)^2 + 15*der(w)^2
potential_energy: 9.81*(300*z + 30*w)
springs:
  coil: {extension: z - w - 0.4, stiffness: 3e4, damping: 2000}
  tyre: {extension: "min(0, w - 0.305 - 0.05*exp(-((t - 0.5)/0.05)^2))", stiffness: 2e5}
simulation: {duration: 2, start: equilibrium}

#$ run --no-plots --method implicit
#: implicit = [final.z, final.w]
#$ run --no-plots
#? near(at(0.2).w, 0.305 - 330 * 9.81 / 2e5, 1e-12) and near([final.z, final.w], implicit, 1e-8) and json.steps < 1000
