# Closed form: a slider whose motion is wholly prescribed feels all of its friction.
coordinates: {q: 0}
kinetic_energy: der(q)^2/2
gravity: [0,-10]
frames: {p: {translate: [t^3,0]}}
bodies: {p: {mass: 1}}
frictions: {f: {frame: p, along: world, coulomb: 0.5, law: stick}}
simulation: {duration: 1}

#$ run --no-plots
#? near(final.f.f_friction,-5)
