# Jellett's integral: whatever the friction, the angular momentum along the line from the contact to the centre of mass, times the
# length of that line, is constant. The inertia is the same about every axis, so that is the spin dotted with the line.
parts: {it: {use: ../../../models/tippe_top.yaml}}
gravity: [0, 0, -9.81]
definitions: {spin: it.R.wx*it.top.ex + it.R.wy*it.top.ey + it.R.wz*it.top.ez}
outputs: {jellett: "dot(spin, [0, 0, it.r] - it.offset*it.top.ez)"}
simulation: {duration: 4}

#$ run --no-plots
#? final["it.upright"] < -0.95
#? all(near(json[end]["jellett"], 150 * (0.025 - 0.005 * cos(0.1))) for end in ["min", "max"])
