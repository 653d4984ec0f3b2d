# Closed form: under dry friction F a spring's swing shrinks by 2F/k each half period, until the spring pulls with less
# than the breakaway force. From 1.05, with F/k = 0.1, it turns at −0.85, 0.65, −0.45, 0.25, and stops at −0.05.
parameters: {hold: 0.1}
coordinates: {x: 1.05}
kinetic_energy: der(x)^2 / 2
potential_energy: x^2 / 2
frictions: {brake: {coordinate: x, normal_force: 1, coulomb: 0.1, breakaway: hold, breakaway_velocity: 1e-9, law: stick}}
simulation: {method: stepping, step: 5e-3, duration: 20}

#$ run --no-plots
#? near(final.x, -0.05, 1e-3) and near(final.x, at(17).x, 1e-12) and near(final.brake.f_friction, -0.05, 1e-3)

#$ run --no-plots --set hold=0.3
#? near(final.x, 0.25, 1e-3) and near(final.x, at(14).x, 1e-12)
