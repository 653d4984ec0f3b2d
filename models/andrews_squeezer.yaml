# Data: Hairer and Wanner's problem, in the Bari test set for initial value problems.
description: Andrews' squeezer, seven bars in three loops, driven by a constant torque
coordinates:
  beta: -0.0617138900142764496
  Theta: {guess: 0}
  gamma: {guess: 0.45}
  Phi: {guess: 0.22}
  delta: {guess: 0.49}
  Omega: {guess: -0.22}
  epsilon: {guess: 1.23}
frames:
  b1: {rotate: beta}
  b2: {parent: b1, translate: [0.007, 0], rotate: Theta}
  b3: {translate: [-0.03635, 0.03273], rotate: gamma}
  b5: {translate: [-0.06934, -0.00227], rotate: delta}
  b4: {parent: b5, translate: [0.04, 0], rotate: Phi}
  b7: {translate: [-0.06934, -0.00227], rotate: epsilon}
  b6: {parent: b7, translate: [0, -0.04], rotate: Omega}
  E2: {parent: b2, translate: [-0.028, 0]}
  E3: {parent: b3, translate: [0, -0.035]}
  E4: {parent: b4, translate: [0, -0.02]}
  E6: {parent: b6, translate: [0.02, 0]}
  C: {translate: [0.014, 0.072]}
  D: {parent: b3, translate: [0.02, -0.018]}
bodies:
  b1: {mass: 0.04325, inertia: 2.194e-6, center: [0.00092, 0]}
  b2: {mass: 0.00365, inertia: 4.410e-7, center: [-0.0115, 0]}
  b3: {mass: 0.02373, inertia: 5.255e-6, center: [0.01043, -0.01874]}
  b4: {mass: 0.00706, inertia: 5.667e-7, center: [0, -0.00579]}
  b5: {mass: 0.07050, inertia: 1.169e-5, center: [0.02308, 0.00916]}
  b6: {mass: 0.00706, inertia: 5.667e-7, center: [0.00579, 0]}
  b7: {mass: 0.05498, inertia: 1.912e-5, center: [-0.00449, -0.01228]}
constraints:
  pin3: {coincide: [E2, E3]}
  pin4: {coincide: [E2, E4]}
  pin6: {coincide: [E2, E6]}
springs:
  coil: {frames: [C, D], length: 0.07785, stiffness: 4530}
loads:
  motor: {frame: b1, torque: 0.033}
simulation: {duration: 0.03}
plots:
  rockers: [gamma, delta, epsilon]
  pin_load: [pin3.fx, pin3.fy]
