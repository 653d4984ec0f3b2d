# Closed form: a body in the circular crease of 4·|r − 1| is driven round by a torque of 1, so its angle is t²/2.
# The crease holds it until the centripetal force t² is 4.
coordinates: {x: 1, y: 0}
kinetic_energy: (der(x)^2 + der(y)^2) / 2
definitions: {r: sqrt(x^2 + y^2)}
potential_energy: 4*abs(r - 1)
loads: {along_x: {coordinate: x, force: -y/r^2}, along_y: {coordinate: y, force: x/r^2}}
outputs: {side: sign(r - 1), spin: x*der(y) - y*der(x)}
simulation: {duration: 2.5, sample: 0.1}

#$ run --no-plots --tolerance 1e-12
#? near([at(1.9).x, at(1.9).y, at(1).side, of("slip")[0].t, final.spin], [cos(1.805), sin(1.805), 0.25, 2, 2.5], 1e-10)
#? json.energy_error < 1e-11 and json.steps < 400
#$ run --no-plots --method implicit
#? near([at(1.9).x, at(1.9).y, of("slip")[0].t], [cos(1.805), sin(1.805), 2], 1e-7)
