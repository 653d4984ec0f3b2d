# Conservation: a smooth capsule slides across two lobes until its round end takes over, at t = 2.596. Nothing strikes
# then, so the energy stays. The lip of a far hollow lies just behind that point.
coordinates:
  xa: {initial: -0.5655271837330342, rate: -0.1034164422870626}
  ya: {initial: 2, rate: -0.5337655979660587}
  Ra: {initial: -1.915489463874367, rate: -0.41840030105831916}
  xb: {initial: 0, rate: 0}
  yb: {initial: 0, rate: 0}
  Rb: {initial: 0, rate: -0.9258265510908908}
frames:
  a: {translate: [xa, ya], rotate: Ra, shape: {capsule: 0.375, from: [-0.5, 0.0], to: [0.5, 0.0]}}
  b: {translate: [xb, yb], rotate: Rb, shape: {profile: [(0.7 + 0.18*cos(3*s))*cos(s), (0.7 + 0.18*cos(3*s))*sin(s)], along: s}}
bodies:
  a: {mass: 1, inertia: [0.15, 0.2, 0.25]}
  b: {mass: 3, inertia: [0.44999999999999996, 0.6000000000000001, 0.75]}
potential_energy: 2*((xa - xb)^2 + (ya - yb)^2)
contacts: {hit: {shapes: [a, b], restitution: 0}}
simulation: {duration: 3, sample: 0.01}

#$ run --no-plots
#? near(at(2.61).energy.total, at(2.58).energy.total, 1e-8) and json.energy_error < 1e-7 and not json.warnings
