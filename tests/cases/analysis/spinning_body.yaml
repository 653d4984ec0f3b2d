# Closed form, from Euler's equations: about axis 3, λ² = −ω²(I₃ − I₁)(I₃ − I₂)/(I₁I₂). A fixed tilt turns at −ω in the body.
parameters: {third: 4}
coordinates: {R: {orientation: {x: 0.7}, rate: [0, 0, 3]}}
frames:
  body: {rotate: R}
bodies:
  body: {mass: 1, inertia: [2, 3, third]}

#$ linearize
#? json.states == ["R.rx", "R.ry", "R.rz", "R.wx", "R.wy", "R.wz"] and stderr == ""
#? near(json.frequencies_hz, [sqrt(3) / (2*pi), 3 / (2*pi)], 1e-12)
#$ linearize --set third=2.5
#? near(max(root[0] for root in json.eigenvalues), sqrt(9 * 0.25 / 6), 1e-12)
