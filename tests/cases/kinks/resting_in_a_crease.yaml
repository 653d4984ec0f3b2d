# A body that lies in the crease of a table's potential stays there, and swings along it as y = −sin(2t).
# A push of t/20 overcomes the slope of 0.1 at t = 2, and from then on x = (t − 2)³/120.
parameters: {ramp: 0}
coordinates: {x: 0, y: {initial: 0, rate: -2}}
tables: {vee: {points: [[-1, 0.6], [0, 0], [1, 0.1]], interpolation: linear}}
kinetic_energy: (der(x)^2 + der(y)^2) / 2
potential_energy: vee(x) + 2*y^2
loads: {push: {coordinate: x, force: ramp*t}}
simulation: {duration: 3, sample: 0.1}

#$ run --no-plots --max-steps 1000
#? near([final.x, final.y], [0, -sin(6)], 1e-8) and len(events) == 0 and json.energy_error < 1e-8
#$ run --no-plots --set ramp=0.05
#? near([final.x, at(2).x], [1/120, 0], 1e-10) and near(of("slip")[0].t, 2, 1e-10)
#$ run --no-plots --set ramp=-0.3 --method implicit
#? near([final.x, at(2).x], [-0.05, 0], 1e-9)
