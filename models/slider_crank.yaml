description: A crank, turned at a steady speed, drives a piston through a rod
parameters: {crank_radius: 0.1, rod_length: 0.3, speed: 10, piston_mass: 2, rod_mass: 0.5}
coordinates:
  crank: 60 deg
  # The start is assembled from these guesses, and the rates follow from the drive.
  rod: {guess: -1.2}
  slide: {guess: 0.3}
gravity: [0, -9.81]
frames:
  arm: {rotate: crank, shape: {circle: crank_radius}}
  link: {parent: arm, translate: [crank_radius, 0], rotate: rod}
  pin: {parent: link, translate: [rod_length, 0]}
  piston: {translate: [slide, 0], shape: {box: [0.08, 0.06]}}
bodies:
  link: {mass: rod_mass, inertia: rod_mass * rod_length^2 / 12, center: [rod_length/2, 0]}
  piston: {mass: piston_mass}
constraints:
  wrist: {coincide: [piston, pin]}
  drive: crank = 60 deg + speed*t
outputs:
  piston_acceleration: der(der(slide))
  side_thrust: piston.fy
simulation: {duration: 4*pi/speed}
plots:
  drive_torque: {x: crank, y: [drive.force]}
  wrist_load: [wrist.fx, wrist.fy]
