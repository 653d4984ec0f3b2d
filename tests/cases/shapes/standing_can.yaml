# Closed form: a cylinder tips once the slope of its load passes r/h, in whichever direction. `f` is the share of that.
# It then turns about a point of its rim, at first by α = m·g·r·(f − 1)/I.
parameters: {f: 0.995, bearing: 0.3, veer: 0}
coordinates: {x: 0, y: 0, z: 0.2, Q: {orientation: 0}}
gravity: [5*f*cos(bearing + veer*t), 5*f*sin(bearing + veer*t), -10]
frames: {can: {translate: [x, y, z], rotate: Q, shape: {cylinder: 0.1, from: [0, 0, -0.2], to: [0, 0, 0.2]}}}
bodies: {can: {mass: 1, uniform: true}}
contacts: {floor: {shapes: [can], planes: [world], normal: z, friction: 0.8}}
outputs: {lean: sqrt(can.ez.x^2 + can.ez.y^2)}
simulation: {duration: 3}

#$ run --no-plots
#? json.max["lean"] < 1e-12 and json.impacts == 0 and json.warnings == []
#$ run --no-plots --set f=0.98 --set veer=1 --duration 1
#? json.max["lean"] < 1e-12 and json.impacts == 0 and json.warnings == []
#$ run --no-plots --set f=0.98 --method stepping
#? json.max["lean"] < 1e-5 and near([final.x, final.y], [0, 0], 1e-5)
#$ run --no-plots --set f=1.005
#? json.max["lean"] > 0.5
#$ run --no-plots --set f=1.005 --set bearing=0 --duration 0.002
#: inertia = (3 * 0.1**2 + 0.4**2) / 12 + 0.1**2 + 0.2**2
#? near(final.lean / (0.005 / inertia * 0.002**2 / 2), 1, 1e-4)
#$ equilibrium --set f=0.96
#? near([columns.z, columns.lean], [0.2, 0], 1e-8)
