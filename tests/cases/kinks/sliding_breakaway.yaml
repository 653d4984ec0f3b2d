# Closed form: against a friction of 1 and a pull of t/4, the speed 1 − t + t²/8 is zero at t = 4 − √8. Friction then
# balances the pull until t = 4, after which the speed is (t − 4)²/8. A sampler reads the friction at t = 3.
parameters: {v: 1}
coordinates: {x: {initial: 0, rate: v}}
kinetic_energy: der(x)^2 / 2
definitions: {friction: -sign(der(x))}
states: {sampled: {initial: 0}}
loads: {dry: {coordinate: x, force: friction}, pull: {coordinate: x, force: t/4}}
outputs: {dry_force: friction}
events: {sampler: {when: t - 3, set: {sampled: friction}}}
simulation: {duration: 6, sample: 0.1}

#$ run --no-plots
#? near([of("stick")[0].t, of("slip")[0].t, final["der(x)"]], [4 - sqrt(8), 4, 0.5], 1e-11)
#? near([at(2).dry_force, final.sampled, at(3).x], [-0.5, -0.75, at(2).x], 1e-11) and json.energy_error < 1e-10
#$ run --no-plots --set v=0 --method implicit
#? near([at(4).x, final.x, at(1).dry_force], [0, 1/3, -0.25], 1e-9)
