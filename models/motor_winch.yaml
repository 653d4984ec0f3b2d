description: A DC motor with a PI speed loop drives the crane's winch
parameters:
  g: 9.81
  block_mass: 300
  load_mass: 4000
  r: 0.15
  drum_inertia: 20
  gear: 40
  rotor_inertia: 0.15
  resistance: 0.25
  inductance: 0.008
  motor_constant: 2    # N·m/A, and V·s/rad
  supply: 440
  top_speed: 150       # of the motor, in rad/s
  proportional: 4
  integral_gain: 30
  holding_current: {guess: 10}
  rope_length: {guess: 40}
coordinates:
  x: 0
  y: -5
  tilt: 0
  swing: 0.1
  wound: 0
gravity: [0, -g]
definitions:
  speed: gear * der(wound)
  # Up to speed between 1 s and 3 s, and back to rest between 6 s and 8 s.
  wanted: top_speed * max(0, min(1, min(t - 1, 8 - t) / 2))
  voltage: max(-supply, min(supply, proportional*(wanted - speed) + integral))
states:
  current: {initial: holding_current, rate: (voltage - resistance*current - motor_constant*speed) / inductance}
  integral: {initial: resistance*holding_current, rate: integral_gain * (wanted - speed)}
loads:
  motor: {coordinate: wound, force: gear * motor_constant * current}
frames:
  trolley: {shape: {box: [20*r, r]}}
  dead_end: {parent: trolley, translate: [-7*r, 0]}
  upper1: {parent: trolley, translate: [-4*r, 0]}
  upper2: {parent: trolley}
  upper3: {parent: trolley, translate: [4*r, 0]}
  drum: {parent: trolley, translate: [9*r, 0], rotate: -wound}
  block: {translate: [x, y], rotate: tilt, shape: {box: [15*r, r]}}
  lower1: {parent: block, translate: [-6*r, 0]}
  lower2: {parent: block, translate: [-2*r, 0]}
  lower3: {parent: block, translate: [2*r, 0]}
  lower4: {parent: block, translate: [6*r, 0]}
  hook: {parent: block, translate: [0, -0.8], rotate: swing}
  load: {parent: hook, translate: [0, -1.5], shape: {box: [2, 1]}}
bodies:
  block: {mass: block_mass, inertia: 150, center: [0, -0.2]}
  load: {mass: load_mass, inertia: load_mass * 5 / 12}
  drum: {mass: 0, inertia: drum_inertia + gear^2 * rotor_inertia}
cables:
  rope:
    length: rope_length
    stiffness: 2e5
    damping: 2e3
    path:
      - {point: dead_end}
      - {pulley: lower1, radius: r, wrap: ccw}
      - {pulley: upper1, radius: r, wrap: cw}
      - {pulley: lower2, radius: r, wrap: ccw}
      - {pulley: upper2, radius: r, wrap: cw}
      - {pulley: lower3, radius: r, wrap: ccw}
      - {pulley: upper3, radius: r, wrap: cw}
      - {pulley: lower4, radius: r, wrap: ccw}
      - {winch: drum, radius: 2*r, wrap: cw}
# It starts with the rope stretched by the load, and the motor holding it.
targets:
  - rope.tension = (block_mass + load_mass) * g / 8
  - gear * motor_constant * current = 2*r * rope.tension
outputs:
  motor_speed: speed
  set_speed: wanted
  volts: voltage
simulation: {duration: 10}
plots:
  speed_loop: [set_speed, motor_speed]
  drive: [volts, current]
