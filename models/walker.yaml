# Garcia, Chatterjee, Ruina and Coleman (1998), started on their stable gait. Time is in units of sqrt(l/g).
description: The simplest walker swaps its legs at each heel strike, down a gentle slope
parameters: {slope: 0.009, first_angle: 0.200310900564, first_rate: -0.199832473025}
coordinates:
  stance: {initial: first_angle, rate: first_rate}
  swing: {initial: 2*first_angle, rate: first_rate*(1 - cos(2*first_angle))}
# The feet weigh nothing beside the hip, so the equations are written as forces on unit inertias.
kinetic_energy: (der(stance)^2 + der(swing)^2) / 2
loads:
  toppling: {coordinate: stance, force: sin(stance - slope)}
  swinging: {coordinate: swing, force: sin(stance - slope) + (der(stance)^2 - cos(stance - slope))*sin(swing)}
# The frames serve the pictures alone.
frames:
  ground: {rotate: -slope, shape: {box: [1.2, 0.04], translate: [0, -0.02]}}
  stance_foot: {rotate: stance - slope}
  hip: {parent: stance_foot, translate: [0, 1], rotate: -swing, shape: {circle: 0.06}}
  swing_foot: {parent: hip, translate: [0, -1], shape: {circle: 0.015}}
events:
  heel_strike:
    when: swing - 2*stance
    if: stance < -0.05  # not the scuff in mid-swing
    set:
      stance: -stance
      swing: -2*stance
      der(stance): der(stance)*cos(2*stance)
      der(swing): der(stance)*cos(2*stance)*(1 - cos(2*stance))
simulation: {duration: 20}
plots:
  gait: {x: stance, y: [der(stance)]}
