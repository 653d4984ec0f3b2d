# Closed form: a crank coasts through its dead centres, where the slip is zero, and loses 2·F·stroke a turn.
coordinates: {a: {initial: 0, rate: 5}, b: {guess: 0}}
frames: {A: {rotate: a}, B: {parent: A, translate: [1,0], rotate: b}, S: {parent: B, translate: [3,0]}}
bodies: {A: {mass: 1, inertia: 1}, S: {mass: 1}}
constraints: {k: S.y=0}
frictions: {f: {frame: S, along: world, coulomb: 1, normal_force: 1, law: stick}}
events: {s: {when: a-4*pi-1e-9, stop: true}}
simulation: {duration: 20}

#$ run --no-plots
#? near(final["der(a)"],3)
