# Closed form: at a steady speed the motor's torque k·(V − k·ω)/R balances the load over the ratio, and the teeth press
# on one side. With the controller, the integrator brings the speed to its setpoint, unless the voltage is at its limit.
parameters: {target: 100 rad/s}
parts:
  control: {use: pid, with: {kp: 0.2, ki: 5, high: 12 V, setpoint: target, measured: der(motor.shaft)}}
  motor: {use: dc_motor, with: {voltage: control.output}}
  gears: {use: gear_pair, with: {ratio: 4, output_torque: 0.4 N*m, wheel_inertia: 1e-3}}
joints: {coupling: {fixed: [motor.rotor, gears.pinion]}}
outputs: {tooth: gears.forward.force, passed: coupling.mz}
simulation: {duration: 3}

#$ run --no-plots
#? near([final["der(motor.shaft)"], final["der(gears.output)"], final.control.output], [100, -25, 0.05 * 100 + 0.1 / 0.05])
#? near([final.gears.play, final.tooth], [pi / 360, 0.4])
#$ run --no-plots --set target=300
#? near(final["der(motor.shaft)"], (12 - 0.1 / 0.05) / 0.05)
#? max(row.control.integral for row in rows) < 12
