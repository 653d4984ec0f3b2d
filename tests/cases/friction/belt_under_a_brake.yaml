# Statics: a belt that starts gently slips under a block that a stronger brake holds.
coordinates: {x: 0}
frames: {p: {translate: [x,0]}, B: {translate: [t^3,0]}}
bodies: {p: {mass: 1}}
frictions: {f: {frame: p, along: world, coulomb: 1, normal_force: 5, law: stick}, g: {frame: p, along: B, coulomb: 1, normal_force: 2, law: stick}}
simulation: {duration: 1}

#$ run --no-plots
#? near([final.x,final.g.f_friction],[0,2])
#? json.energy_error < 1e-8
