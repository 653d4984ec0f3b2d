# Closed forms. The state beside this file was saved at t = 2.25 by the first release, and must never be saved again.
# The cord has been wound past a turn, the winch has drawn in rope, one block is stuck and one ball rests.
parameters: {pull: 1}
coordinates: {a: {initial: 0, rate: 4}, h: -20, x: {initial: 0, rate: 2}, y: 1, R: {orientation: 0, rate: [0, 0, 1]}}
gravity: [0, -10]
frames:
  start: {translate: [-2, 1]}
  post: {}
  arm: {rotate: -a}
  end: {parent: arm, translate: [2, 1]}
  drum: {translate: [10, 0], rotate: -t^2}
  hook: {translate: [9.5, h]}
  block: {translate: [x, 0]}
  ball: {translate: [0, y]}
  wheel: {rotate: R}
bodies:
  arm: {mass: 0, inertia: 1}
  hook: {mass: 2}
  block: {mass: 1}
  ball: {mass: 1}
  wheel: {mass: 1, inertia: 1}
cables:
  cord: {length: 100, path: [{point: start}, {pulley: post, radius: 1, wrap: cw}, {point: end}]}
  hoist: {path: [{point: hook}, {winch: drum, radius: 0.5, wrap: cw}]}
frictions:
  grip: {frame: block, along: world, coulomb: 0.5, law: stick}
loads:
  push: {coordinate: x, force: pull}
contacts:
  ground: {points: [ball], planes: [world], restitution: 0.3}
states: {count: {initial: 0}}
events:
  tick: {every: 0.75, set: {count: count + 1}}
simulation: {duration: 4, tolerance: 1e-10}

#$ run --no-plots --resume {dir}/version_1.json
#? rows[0].t == 2.25 and [event.t for event in events] == [2.25, 3, 3.75] and final.count == 6
#? near([final.cord.length, final.h, final.hoist.tension, final.y, final.R.qz], [20, -12, 22, 0, sin(2)], 1e-8)
#? near([final.x, final.grip.f_friction], [2 / 3, -2], 1e-8)
