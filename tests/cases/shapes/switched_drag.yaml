# Closed form: a push of 2 turns a puck on a smooth floor back, against the drag v·|v|, until its speed is 1. From then on it slows
# as 1/(1 + t). The floor bears its weight of 10 from the start.
coordinates: {x: {initial: 0, rate: -1}, y: {guess: 0.3}}
gravity: [0, -10]
frames: {puck: {translate: [x, y], shape: {circle: 0.1}}}
bodies: {puck: {mass: 1}}
contacts: {floor: {shapes: [puck], planes: [world], restitution: 0}}
targets: [floor.puck.world.gap = 0]
states: {pushed: 1}
loads: {drag: {frame: puck, force: [2*pushed - der(x)*abs(der(x)), 0]}}
events:
  let_go: {when: der(x) - 1, set: {pushed: 0}}
  lifted: {when: floor.puck.world.force - 5, stop: true}
simulation: {duration: 3}

#$ run --no-plots
#: let_go = (atan(1 / sqrt(2)) + log((sqrt(2) + 1) / (sqrt(2) - 1)) / 2) / sqrt(2)
#? near([json.t, final.y, final["der(x)"]], [3, 0.1, 1 / (1 + 3 - let_go)])
#$ run --no-plots --method stepping --step 1e-3
#? near([json.t, final.y, final["der(x)"]], [3, 0.1, 1 / (1 + 3 - let_go)], 1e-4)
