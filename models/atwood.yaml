description: Atwood's machine, with a heavy pulley that grips its rope
# The masses accelerate at g·(heavy − light) / (heavy + light + inertia/radius²).
parameters:
  g: 9.81
  light_mass: 1
  heavy_mass: 1.2
  radius: 0.25
  sheave_mass: 2
coordinates:
  y_light: -2.2
  y_heavy: -0.7
  spin: 0
gravity: [0, -g]
frames:
  sheave: {rotate: spin}
  light: {translate: [-radius, y_light], shape: {box: [0.16, 0.16]}}
  heavy: {translate: [radius, y_heavy], shape: {box: [0.2, 0.2]}}
bodies:
  sheave: {mass: sheave_mass, inertia: sheave_mass * radius^2 / 2}
  light: {mass: light_mass}
  heavy: {mass: heavy_mass}
cables:
  rope:
    path:
      - {point: light}
      - {pulley: sheave, radius: radius, wrap: cw, grip: true}
      - {point: heavy}
contacts:
  # When the heavy mass lands the rope goes slack; the light one flies on, falls back, and snaps it taut.
  floor: {gap: y_heavy + 2, restitution: 0}
simulation: {duration: 3.5}
plots:
  tensions: [rope.tension1, rope.tension2]
  slack: [rope.elongation1, rope.elongation2]
