# A cord is hauled in at 0.5 m/s until its load has risen by 1 m, at t = 2, just after the state is saved.
coordinates: {y: -2}
gravity: [0, -9.81]
frames: {load: {translate: [0, y]}}
bodies: {load: {mass: 1}}
states: {length: {initial: 2, rate: -0.5}}
events: {up: {when: y + 1, stop: true}}
cables: {cord: {length: length, path: [{point: load}, {point: world}]}}

#$ run --no-plots --duration 1.999999999 --save-state state.json
#$ run --no-plots --duration 3 --resume state.json
#? near(final.t, 2, 1e-12)
