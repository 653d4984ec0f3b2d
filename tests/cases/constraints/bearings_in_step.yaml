# Closed form. Two masses circle at 1 rad/s, one half a radian behind the other. The guess for it lies across ±π.
coordinates:
  x: {initial: cos(3.4), rate: -sin(3.4)}
  y: {initial: sin(3.4), rate: cos(3.4)}
  u: {initial: 2 * cos(2.9), rate: -2 * sin(2.9)}
  v: {guess: -0.1}
kinetic_energy: (der(x)^2 + der(y)^2 + der(u)^2 + der(v)^2) / 2
potential_energy: (x^2 + y^2 + u^2 + v^2) / 2
constraints: {lag: "atan2(y, x) - atan2(v, u) = 0.5"}
simulation: {duration: 20}

#$ run --no-plots
#? near([final.x, final.y, final.u, final.v], [cos(23.4), sin(23.4), 2 * cos(22.9), 2 * sin(22.9)], 1e-5)
