description: A trolley hoists and carries a swinging load on eight falls of one elastic rope
parameters:
  g: 9.81
  block_mass: 300
  load_mass: 4000
  r: 0.15
  travel: 4
  hoisting: 5
coordinates:
  x: 0
  y: -5
  tilt: 0
  swing: 0
gravity: [0, -g]
definitions:
  # Both drives go smoothly from 0 to 1 in six seconds.
  share: min(t / 6, 1)
  progress: share^3 * (10 - 15*share + 6*share^2)
frames:
  trolley: {translate: [travel * progress, 0], shape: {box: [20*r, r]}}
  dead_end: {parent: trolley, translate: [-7*r, 0]}
  upper1: {parent: trolley, translate: [-4*r, 0]}
  upper2: {parent: trolley}
  upper3: {parent: trolley, translate: [4*r, 0]}
  drum: {parent: trolley, translate: [9*r, 0], rotate: -2*pi * hoisting * progress}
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
cables:
  rope:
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
outputs:
  sway: load.x@trolley
  drum_torque: drum.mz
simulation: {duration: 15, start: equilibrium}
plots:
  rope: [rope.tension, drum_torque]
  sway: [sway]
