description: A T-handle, spun about its middle axis of inertia, flips over again and again
parameters: {bar_mass: 0.2, bar_length: 0.12, stem_mass: 0.05, stem_length: 0.08, spin: 20, wobble: 0.01}
coordinates:
  R: {orientation: 0, rate: [wobble, spin, 0]}
definitions:
  # The frame `handle` sits at the centre of mass.
  offset: stem_mass * stem_length/2 / (bar_mass + stem_mass)
frames:
  handle: {rotate: R}
  bar: {parent: handle, translate: [0, -offset, 0], shape: {box: [bar_length, 0.015, 0.015]}}
  stem: {parent: bar, translate: [0, stem_length/2, 0], shape: {box: [0.01, stem_length, 0.01]}}
bodies:
  bar: {mass: bar_mass, inertia: [0, bar_mass * bar_length^2 / 12, bar_mass * bar_length^2 / 12]}
  stem: {mass: stem_mass, inertia: [stem_mass * stem_length^2 / 12, 0, stem_mass * stem_length^2 / 12]}
simulation: {duration: 6}
plots:
  flips: [stem.y]
