# Closed form. Two cranks turn at 1 rad/s. One meets a stop at a bearing of 10 rad, and comes back. The other's gap is
# continuous as it is written, a wedge of ±0.5 rad, which it meets at 2π − 0.5 and again at 0.5.
coordinates: {a: {initial: 0, rate: 1}, b: {initial: 1, rate: 1}}
frames:
  arm: {rotate: a}
  tip: {parent: arm, translate: [1, 0]}
bodies: {tip: {mass: 1}}
kinetic_energy: der(b)^2 / 2
contacts:
  stop: {gap: "10 - atan2(tip.y, tip.x)"}
  wedge: {gap: "abs(atan2(2 * sin(b), 2 * cos(b))) - 0.5"}
simulation: {duration: 12}

#$ run --no-plots
#? near([final.a, final.b], [8, 0.5 + 12 - (2 * pi - 1.5) - (2 * pi - 1)])
