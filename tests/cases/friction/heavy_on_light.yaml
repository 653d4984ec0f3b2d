# Statics: a block rests on one that is up to 1e8 times lighter.
parameters: {M: 1e4}
coordinates: {a: 0, b: 1}
gravity: [0,-10]
frames: {A: {translate: [0,a]}, B: {translate: [0,b]}}
bodies: {A: {mass: 1}, B: {mass: M}}
contacts: {f: {gap: a, restitution: 0}, g: {gap: b-a-1, restitution: 0}}
outputs: {F: f.force}
simulation: {duration: 2}

#$ run --no-plots
#? near(final.F,10*(1e4+1),1e-7)
#$ run --no-plots --set M=1e5 --set b=2
#? near(final.F,10*(1e5+1),1e-7)
#$ run --no-plots --set M=1e6 --set b=2
#? near(final.F,10*(1e6+1),1e-7)
#$ run --no-plots --set M=1e7
#? near(final.F,10*(1e7+1),1e-7)
#$ run --no-plots --set M=1e8
#? near(final.F,10*(1e8+1),1e-7)
