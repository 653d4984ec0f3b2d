# Closed form: a pendulum on a shaft driven at Ω rests at cos θ = g/(l·Ω²), and swings about that at Ω·sin θ.
coordinates: {shaft: 0, theta: 0.9}
gravity: [0, 0, -10]
frames:
  arm: {rotate: [{z: shaft}, {x: theta}]}
bodies:
  arm: {mass: 1, center: [0, 0, -1]}
constraints:
  drive: der(shaft) = 5

#$ equilibrium
#? near(columns.theta, acos(0.4), 1e-11) and json.stable and "drives" in stderr
#$ linearize --at-equilibrium
#? near(json.frequencies_hz, [5 * sqrt(0.84) / (2*pi)], 1e-11)
