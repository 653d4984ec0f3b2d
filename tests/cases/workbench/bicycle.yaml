# The Whipple benchmark: data and eigenvalues from Meijaard, Papadopoulos, Ruina and Schwab (2007). x is forward, z is down.
parameters: {speed: 5, base: 1.02, trail: 0.08, tilt: pi/10, rear_radius: 0.3, front_radius: 0.35}
coordinates:
  x: {initial: 0, rate: speed}
  y: 0
  yaw: 0
  lean: {initial: 0, rate: 0}
  pitch: {guess: 0}
  steer: {initial: 0, rate: 0}
  rear: 0
  front: 0
gravity: [0, 0, 9.81]
definitions:
  reach: front_radius / sqrt((below.x@hub)^2 + (below.z@hub)^2)
frames:
  rear_touch: {translate: [x, y, 0], rotate: [{z: yaw}, {x: lean}]}
  frame: {parent: rear_touch, translate: [0, 0, -rear_radius], rotate: {y: pitch}}
  rear_wheel: {parent: frame, rotate: {y: rear}}
  fork: {parent: frame, translate: [base + trail, 0, rear_radius], rotate: {axis: [sin(tilt), 0, cos(tilt)], angle: steer}}
  hub: {parent: fork, translate: [-trail, 0, -front_radius]}
  front_wheel: {parent: hub, rotate: {y: front}}
  below: {translate: [hub.x, hub.y, hub.z + 1]}
  front_touch: {parent: hub, translate: [reach * below.x@hub, 0, reach * below.z@hub]}
bodies:
  frame: {mass: 85, center: [0.3, 0, rear_radius - 0.9], inertia: [9.2, 11, 2.8, 0, 2.4, 0]}
  fork: {mass: 4, center: [0.9 - base - trail, 0, -0.7], inertia: [0.05892, 0.06, 0.00708, 0, -0.00756, 0]}
  rear_wheel: {mass: 2, inertia: [0.0603, 0.12, 0.0603]}
  front_wheel: {mass: 3, inertia: [0.1405, 0.28, 0.1405]}
constraints:
  ground: front_touch.z = 0
  rear_roll: {no_slip: [rear_wheel, world], at: rear_touch}
  front_roll: {no_slip: [front_wheel, world], at: front_touch}

#$ linearize
#: has = lambda re, im: min(hypot(root[0] - re, root[1] - im) for root in json.eigenvalues) < 1e-6
#? has(-14.07838969279822, 0) and has(-0.32286642900409, 0) and has(-0.77534188219585, 4.46486771378823)
#$ linearize --set speed=0
#? all(has(re, 0) for re in [3.13164324790656, -3.13164324790656, 5.53094371765393, -5.53094371765393])
