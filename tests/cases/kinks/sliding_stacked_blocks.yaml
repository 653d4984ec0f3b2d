# Closed form: a block lies on another, each of mass 1, with a friction of 2 below and 1.5 between. A pull of t on the
# lower one moves both from t = 2, with the acceleration (t − 2)/2, until that is 1.5 at t = 5 and the upper one slips.
# With a wall that rubs the upper one by 1, three frictions hold two blocks; they start at t = 3, and part at t = 4.
parameters: {wall: 0}
coordinates: {a: 0, b: 0}
kinetic_energy: (der(a)^2 + der(b)^2) / 2
definitions: {between: 1.5*sign(der(a) - der(b))}
loads:
  lower: {coordinate: a, force: t - 2*sign(der(a)) - between}
  upper: {coordinate: b, force: between - wall*sign(der(b))}
outputs: {shear: between}
simulation: {duration: 6, sample: 0.1}

#$ run --no-plots
#? near([at(2).a, at(1).shear, at(4).shear, final["der(a)"], final["der(b)"]], [0, 0, 1, 4.25, 3.75], 1e-9)
#? near([event.t for event in of("slip")], [2, 5], 1e-10) and json.energy_error < 1e-9
#$ run --no-plots --set wall=1
#? near([at(3).a, at(3).b, final["der(a)"], final["der(b)"]], [0, 0, 3.25, 1.25], 1e-8)
#$ run --no-plots --set wall=1 --method implicit
#? near([at(3).a, at(3).b, final["der(a)"], final["der(b)"]], [0, 0, 3.25, 1.25], 1e-8)
