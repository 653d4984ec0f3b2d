# Closed form: a parallelogram swings as one pendulum, ω² = g/l. Laid flat, its constraints lose a rank.
coordinates: {a: 0.5, b: {guess: 0}, c: {guess: 0.4}}
gravity: [0, -10]
frames:
  left: {rotate: a}
  bar: {translate: [2*sin(a), -2*cos(a)], rotate: b}
  end: {parent: bar, translate: [3, 0]}
  right: {translate: [3, 0], rotate: c}
  tip: {parent: right, translate: [0, -2]}
bodies:
  bar: {mass: 4, center: [1, 0], inertia: 2}
  tip: {mass: 1}
constraints:
  pin: {coincide: [end, tip]}

#$ linearize --at-equilibrium
#? json.states == ["a", "der(a)"] and near(json.frequencies_hz, [sqrt(5) / (2*pi)], 1e-12) and stderr == ""
#? [share["name"] for share in json.modes[0]["shape"]] == ["a", "c"]
#$ linearize --set a=pi/2 --set c=pi/2
#? "singular" in stderr
