# Geometry: with equal links the constraint's gradient vanishes twice a turn, and b stays at −2a.
coordinates: {a: {initial: 0.5, rate: 5}, b: {guess: -1}}
frames: {A: {rotate: a}, B: {parent: A, translate: [1,0], rotate: b}, S: {parent: B, translate: [1,0]}}
bodies: {A: {mass: 1, inertia: 1}, S: {mass: 1}}
constraints: {k: S.y=0}
outputs: {e: b+2*a}
simulation: {duration: 50}

#$ run --no-plots
#? near(final.e,0)
