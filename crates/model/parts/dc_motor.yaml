# Its housing is its world. Give it a `voltage`, and tie `shaft` to the load with a constraint, or `rotor` with a joint.
description: A DC motor with permanent magnets, whose rotor turns about z
parameters:
  resistance: 1 ohm
  inductance: 1 mH
  torque_constant: 0.05 N*m/A # Also the back EMF, in V*s/rad.
  inertia: 1e-4 kg*m^2
  drag: 0 N*m*s
definitions: {voltage: 12 V}
bodies: {rotor: {inertia: inertia}}
joints: {shaft: {hinge: [world, rotor]}}
states:
  current: {rate: (voltage - resistance*current - torque_constant*der(shaft)) / inductance}
loads:
  winding: {coordinate: shaft, force: torque - drag*der(shaft)}
outputs: {torque: torque_constant*current}
simulation: {duration: 0.25}
