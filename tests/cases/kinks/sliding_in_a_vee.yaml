# Closed form: two beads of mass 1 lie in the corners of wires, one given by a frame and one by a constraint. The wires
# ride on a carrier of mass 2 on a spring of 4, so all swing as one, z = cos(t) − 10, while the beads stay put.
# A push of t on each overcomes the slope when t = (10 − cos(t))/2.
coordinates: {z: -9, x: 0, u: 0, w: -9}
gravity: [0, -10]
frames:
  carrier: {translate: [0, z]}
  bead: {parent: carrier, translate: [x, "max(x/2, -2*x)"]}
  other: {translate: [u, w]}
bodies: {carrier: {mass: 2}, bead: {mass: 1}, other: {mass: 1}}
potential_energy: 2*z^2
constraints: {wire: w - z - abs(u)/2 = 0}
loads: {first: {coordinate: x, force: t}, second: {coordinate: u, force: t}}
outputs: {lift: bead.fy}
simulation: {duration: 5, sample: 0.1}

#$ run --no-plots
#? near([at(4).z, at(4).w, at(4).x, at(4).u], [cos(4) - 10, cos(4) - 10, 0, 0], 1e-8) and json.energy_error < 1e-8
#? near(at(4).lift, 10 - cos(4), 1e-7)
#? len(of("slip")) == 2 and all(near(2*event.t + cos(event.t), 10, 1e-7) for event in of("slip"))
