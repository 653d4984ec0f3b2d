# A soft capsule lands along a wavy wall, where a second point of contact appears that is already sunk in. Both methods
# say what that did to the energy. A stiffer contact keeps it.
parameters: {k: 1e5}
coordinates: {x: {initial: 0.12, rate: 0.2}, y: 0.7, q: {initial: 0.4, rate: 2}}
gravity: [0, -10]
frames:
  pill: {translate: [x, y], rotate: q, shape: {capsule: 0.05, from: [-0.1, 0], to: [0.1, 0]}}
  bowl:
    translate: [0, 0.8]
    shape: {profile: [(1 + 0.2*cos(3*s))*cos(s), (1 + 0.2*cos(3*s))*sin(s)], along: s, hollow: true}
bodies: {pill: {mass: 1, uniform: true}}
contacts: {wall: {shapes: [pill, bowl], stiffness: k}}
simulation: {duration: 1.2}

#$ run --no-plots
#? "`wall.pill.bowl` gained" in stderr and "raise the `stiffness`" in stderr
#$ run --no-plots --method stepping --step 5e-5
#? "`wall.pill.bowl` gained" in stderr and "raise the `stiffness`" in stderr
#$ run --no-plots --set k=1e7
#? near(final.energy.total, rows[0].energy.total, 1e-5) and json.warnings == []
