# Closed form: a notched block on two springs, and a point on one, bounce without loss from the floor of a concave
# polygon. Each contact lasts (π + 2·atan(g/(ω·v)))/ω. The block's underside sinks wholly behind the floor's edge.
# A third body sinks in close to a sharp corner, and feels nothing of the edge beyond that.
coordinates: {x: -0.5, y: 0.6, q: 0, h: 0.5, u: -1.9, w: 0.5}
gravity: [0, -10]
frames:
  block: {translate: [x, y], rotate: q, shape: {polygon: [[-0.1, -0.1], [0.1, -0.1], [0.1, 0.1], [0, 0], [-0.1, 0.1]]}}
  bead: {translate: [1, h]}
  brink: {translate: [u, w]}
  ground: {shape: {polygon: [[-2, 0], [2, 0], [2, 1], [3, 1], [3, -1], [-1.5, -1]]}}
bodies: {block: {mass: 1, uniform: true}, bead: {mass: 1}, brink: {mass: 1}}
contacts:
  flat: {shapes: [block, ground], stiffness: 1e4}
  point: {points: [bead, brink], against: [ground], stiffness: 2e4}
simulation: {duration: 0.9}

#$ run --no-plots
#: v = sqrt(10)
#: omega = sqrt(2e4)
#: flight = 0.9 - v / 10 - (pi + 2 * atan(10 / (omega * v))) / omega
#: height = v * flight - 5 * flight**2
#? near([final.y - 0.1, final.h, final.w, final.q, final.u], [height, height, height, 0, -1.9]) and json.warnings == []
#$ run --no-plots --method stepping --step 1e-4
#? near([final.y - 0.1, final.h, final.w, final.q, final.u], [height, height, height, 0, -1.9], 1e-4)
