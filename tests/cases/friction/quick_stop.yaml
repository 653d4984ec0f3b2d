# A block is braked through the narrow peak of its friction, which lies between the stages of a long step.
# It stops at t = ∫ dv / (101 + 2·exp(−(v/0.1)²)) = v₀/101 − 1.713587e-5, by the trapezoid rule.
coordinates: {x: {initial: 0, rate: 20}}
kinetic_energy: der(x)^2 / 2
loads: {brake: {coordinate: x, force: -100}}
frictions: {rail: {coordinate: x, normal_force: 1, coulomb: 1, breakaway: 3, law: stick}}
events: {stopped: {when: der(x), stop: true}}

#$ run --no-plots
#? near(final.t, 20/101 - 1.713587e-5, 1e-9)
#$ run --no-plots --set der(x)=23
#? near(final.t, 23/101 - 1.713587e-5, 1e-9)
#$ run --no-plots --set der(x)=37 --method implicit
#? near(final.t, 37/101 - 1.713587e-5, 1e-9)
