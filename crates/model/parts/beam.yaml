# It is clamped at its world's origin, lies along x, and ends in the frame `tip`. It bends in the xy plane, by any amount.
# Each segment has its spring at its middle, between rigid links, so errors fall as 1/n².
description: A flexible beam of n segments, after Euler and Bernoulli
parameters:
  n: 20
  length: 1 m
  mass: 1 kg
  EI: 1 N*m^2
  damping: 0 s # The time constant of the material's damping.
definitions: {h: length/n}
frames: {link0: {}}
repeat:
  - for: i = 1..n
    joints: {bend$i: {hinge: [link$(i-1), link$i], at: [($i - 0.5)*h, 0]}}
    springs: {spring$i: {extension: bend$i, stiffness: EI/h, damping: damping*EI/h}}
  - for: i = 0..n
    definitions:
      share$i: min($i + 0.5, n) - max($i - 0.5, 0)
      inertia$i: mass/n * share$i^3 * h^2/12
    bodies:
      link$i: {mass: mass/n * share$i, center: ["(max($i - 0.5, 0) + share$i/2)*h", 0], inertia: [0, inertia$i, inertia$i]}
  - for: i = n..n
    frames: {tip: {parent: link$i, translate: [length, 0]}}
