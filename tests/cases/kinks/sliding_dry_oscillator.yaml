# Closed form: dry friction takes 2 off each half swing, so from 6.5 the mass turns at −4.5 and 2.5, and stops at −0.5
# after three. Friction then balances the spring. No unit of length, time, mass or of the guard may change that.
parameters: {L: 1, T: 1, m: 1, unit: 1}
coordinates: {x: 6.5*L}
kinetic_energy: m*der(x)^2 / 2
potential_energy: m*x^2 / (2*T^2)
loads: {dry: {coordinate: x, force: -m*L/T^2*sign(unit*der(x))}}
outputs: {place: x/L, held: -sign(unit*der(x)), lost: energy.work*T^2/(m*L^2), shaking: (der(der(x))*T^2/L)^2}
simulation: {duration: 12*T}

#$ run --no-plots
#: answer = [-0.5, -0.5, -21, 0]
#? near([final.place, final.held, final.lost, final.shaking], answer, 1e-7) and near(of("stick")[0].t, 3*pi, 1e-8)
#? len(of("stick")) == 1 and json.energy_error < 1e-8
#$ run --no-plots --method implicit
#? near([final.place, final.held, final.lost, final.shaking], answer, 1e-7)
#$ run --no-plots --set unit=1e9 --set m=1e-12 --set T=1e-6
#? near([final.place, final.held, final.lost, final.shaking], answer, 1e-7)
#$ run --no-plots --set unit=1e-6 --set L=1e6 --set T=1e6 --set m=1e12
#? near([final.place, final.held, final.lost, final.shaking], answer, 1e-7)
#$ run --no-plots --set L=1e-6
#? near([final.place, final.held, final.lost, final.shaking], answer, 1e-7)
