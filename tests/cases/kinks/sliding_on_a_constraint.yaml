# Closed form: a pendulum in x and y is let go level, with a dry torque of 2/π at its pivot. That has taken all its
# energy when it hangs straight down, and holds it there; the rod then carries the weight, and friction nothing.
# From t = 6 a side force grows at the rate 1, and overcomes the friction at t = 6 + 2/π.
coordinates: {x: 1, y: 0}
kinetic_energy: (der(x)^2 + der(y)^2) / 2
potential_energy: y
definitions: {torque: -2/pi*sign(x*der(y) - y*der(x))}
constraints: {rod: (x^2 + y^2 - 1)/2 = 0}
loads:
  along_x: {coordinate: x, force: "max(0, t - 6) - y*torque"}
  along_y: {coordinate: y, force: x*torque}
outputs: {held: torque}
simulation: {duration: 7, sample: 0.1}

#$ run --no-plots
#? near([at(6).x, at(6).y, at(6.5).held, of("slip")[0].t], [0, -1, -0.5, 6 + 2/pi], 1e-7) and json.energy_error < 1e-8
#$ run --no-plots --method implicit
#? near([at(6).x, at(6).y, at(6.5).held, of("slip")[0].t], [0, -1, -0.5, 6 + 2/pi], 1e-7)
