# Its world is the wheel's carrier, with the origin at the hub and y along the axle. Replace `ground` by a frame whose z
# is up, and `road` by the road's height there. The tyre grips equally in all directions, and is meant for gentle slopes.
description: A wheel whose tyre is a spring that lifts off, and grips by Pacejka's formula, also at a standstill
parameters:
  radius: 300 mm
  stiffness: 200 N/mm
  damping: 200 N*s/m
  mass: 15 kg
  inertia: 1 kg*m^2
  B: 10 # Pacejka's factors of stiffness, shape, peak and curvature.
  C: 1.9
  D: 1
  E: 0.97
  relaxation: 200 mm # The distance rolled in which the force follows the slip.
  lag: 10 ms # Damps the tread, which at a standstill is only a spring.
frames: {ground: {translate: [0, 0, -290 mm]}}
definitions:
  road: 0
  torque: 0 # Of a drive or a brake.
  velocity: der(world.position@ground)
  turning: world.wx*world.ex@ground + (world.wy + der(spin))*world.ey@ground + world.wz*world.ez@ground
  arm: [0, 0, road - world.z@ground]
  sliding: velocity + cross(turning, arm)
  speed: sqrt(velocity.x^2 + velocity.y^2 + sliding.x^2 + sliding.y^2 + 1e-18)
  squeeze: radius + arm.z
  # The tread's deflection relaxes as it rolls, so no speed is divided by.
  creep: -(sliding + speed*[tread_x, tread_y]) / relaxation
  strain: "[tread_x, tread_y] + lag*creep"
  slip: sqrt(strain.x^2 + strain.y^2 + 1e-18)
  grip: D*sin(C*atan(B*slip - E*(B*slip - atan(B*slip)))) / slip
  force: load * [grip*strain.x, grip*strain.y, 1]
states: {tread_x: {rate: creep.x}, tread_y: {rate: creep.y}}
bodies:
  wheel:
    mass: mass
    inertia: [inertia/2, inertia, inertia/2]
    shape: {cylinder: radius, from: [0, -radius/4, 0], to: [0, radius/4, 0]}
joints: {spin: {hinge: [world, wheel], axis: [0, 1, 0]}}
loads:
  patch: {frame: wheel, axes: ground, force: force, torque: "cross(arm, force)"}
  axle: {coordinate: spin, force: torque}
outputs:
  load: {value: "step(squeeze) * max(0, stiffness*squeeze + damping*der(squeeze))", unit: N}
