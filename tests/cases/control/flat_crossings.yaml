# By hand: a guard that jumps across zero, and one that is flat at its zero.
coordinates: {x: {initial: 0, rate: 1}}
kinetic_energy: der(x)^2/2
states: {n: {initial: 0}, m: {initial: 0}}
events: {s: {when: step(x-1)-0.5, set: {n: n+1}}, u: {when: (x-2)^3, set: {m: t}}}
simulation: {duration: 3}

#$ run --no-plots
#? near([final.n,final.m],[1,2])
