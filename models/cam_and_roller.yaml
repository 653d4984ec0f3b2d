description: A roller follows a cam, and jumps off its nose when the spring is too weak for the speed
parameters: {base: 30 mm, lift: 15 mm, r: 8 mm, speed: 900 rpm, k: 200 N/m, preload: 10 N}
coordinates: {y: base + r, spin: 0}
gravity: [0, -9.81]
frames:
  cam:
    rotate: speed*t - 90 deg
    shape: {profile: [(base + lift*cos(s/2)^6)*cos(s), (base + lift*cos(s/2)^6)*sin(s)], along: s}
  follower: {translate: [0, y], shape: {box: [6 mm, 50 mm], translate: [0, 25 mm]}}
  roller: {parent: follower, rotate: spin, shape: {circle: r}}
bodies:
  follower: {mass: 80 g, uniform: true}
  roller: {mass: 20 g, uniform: true}
springs:
  return: {extension: y - base - r + preload/k, stiffness: k}
contacts:
  ride: {shapes: [roller, cam], restitution: 0.3, friction: 0.3}
outputs:
  rise: {value: y - base - r, unit: mm}
  jump: {value: ride.roller.cam.gap, unit: mm}
simulation: {duration: 0.2}
plots:
  following: [rise, jump]
  pressing: [ride.roller.cam.force]
