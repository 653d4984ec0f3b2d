# Data and the linearised form: Leine, Glocker and van Campen (2001), who find a period of 0.1452 s.
description: The woodpecker toy pecks its way down a pole
parameters:
  sleeve_mass: 3e-4
  sleeve_inertia: 5e-9
  bird_mass: 4.5e-3
  bird_inertia: 7e-7
  stiffness: 0.0056
  pole_radius: 0.0025
  sleeve_radius: 0.0031
  sleeve_half_height: 0.0058
  spring_arm: 0.010
  bird_arm: 0.015
  beak_height: 0.020
  beak_length: 0.0201
  mu: 0.3
  g: 9.81
  play: sleeve_radius - pole_radius
coordinates:
  y: {initial: 0, rate: -0.3411}
  sleeve: -play / sleeve_half_height
  bird: {initial: -0.2788, rate: -7.4583}
definitions:
  height: y + spring_arm*sleeve + bird_arm*bird
  rim_speed: der(y + sleeve_radius*sleeve)
kinetic_energy: (sleeve_mass*der(y)^2 + sleeve_inertia*der(sleeve)^2 + bird_mass*der(height)^2 + bird_inertia*der(bird)^2) / 2
potential_energy: (sleeve_mass*y + bird_mass*height)*g + stiffness*(bird - sleeve)^2 / 2
# The frames serve the pictures alone.
frames:
  pole: {translate: [0, -0.035], shape: {box: [2*pole_radius, 0.13]}}
  ring: {translate: [0, y], rotate: sleeve, shape: {box: [2*sleeve_radius, 2*sleeve_half_height]}}
  spring: {parent: ring, translate: [spring_arm, 0], rotate: bird - sleeve}
  body: {parent: spring, translate: [bird_arm, 0], shape: {circle: 0.006}}
  bill: {parent: body, translate: [-beak_length, beak_height]}
contacts:
  beak:
    gap: spring_arm + bird_arm - beak_length - pole_radius - beak_height*bird
    slip: [der(height - beak_length*bird)]
    friction: mu
    restitution: 0.5
  lower: {gap: play + sleeve_half_height*sleeve, slip: [rim_speed], friction: mu, restitution: 0}
  upper: {gap: play - sleeve_half_height*sleeve, slip: [rim_speed], friction: mu, restitution: 0}
simulation: {duration: 0.6}
plots:
  limit_cycle: {x: bird, y: [der(bird)]}
