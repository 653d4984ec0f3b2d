description: A winch lifts a swinging load over a pulley that is out of line with both
parameters:
  g: 9.81
  mass: 50
  drum_radius: 0.15
  drum_speed: 2
coordinates:
  x: {initial: 0.25, rate: 0.3}
  y: 0.35
  z: 0.3
gravity: [0, 0, -g]
frames:
  # A sheave or drum lies in its frame's xy plane, so these frames are stood on edge.
  sheave: {translate: [0, 0, 3], rotate: {x: 90 deg}}
  drum:
    translate: [-2, -0.6, 0.3]
    rotate: [{x: 90 deg}, {z: drum_speed * (t - 1 + exp(-t))}]
  load: {translate: [x, y, z], shape: {box: [0.3, 0.3, 0.3]}}
bodies:
  load: {mass: mass}
cables:
  rope:
    path:
      - {winch: drum, radius: drum_radius, wrap: cw}
      - {pulley: sheave, radius: 0.25, wrap: cw}
      - {point: load}
outputs:
  winch_torque: drum.mz
  side_load: sheave.fz
  axle_torque: sheave.mz
simulation: {duration: 5}
plots:
  loads: [rope.tension, side_load, winch_torque, axle_torque]
  swing: {x: x, y: [y]}
