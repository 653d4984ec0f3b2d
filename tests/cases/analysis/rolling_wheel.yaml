# Closed form: a wheel on a spring rolls to its rest, and rocks there at √(k/(m + I/r²)).
coordinates: {x: 1, angle: 0}
frames:
  wheel: {translate: [x, 0.1], rotate: angle}
  touch: {translate: [x, 0]}
bodies:
  wheel: {mass: 2, inertia: 0.01}
springs:
  tether: {extension: x + 2, stiffness: 12}
constraints:
  roll: {no_slip: [wheel, world], at: touch}

#$ equilibrium
#? near([columns.x, columns.angle], [-2, 30], 1e-11) and json.stable
#$ linearize --at-equilibrium
#? json.states == ["x", "angle", "der(x)"] and near(json.frequencies_hz, [1 / pi], 1e-12)
