# A drive makes up for half the friction, by the sign of the speed. Under a pull of 0.8 the block stops at t = 1/1.3,
# and there the sign is 0, so friction holds it. A ball comes to rest at t = 3, and its height then has no sign.
coordinates: {x: {initial: 0, rate: 1}, y: 1}
kinetic_energy: (der(x)^2 + der(y)^2) / 2
potential_energy: 2*y
frictions: {rail: {coordinate: x, law: stick, normal_force: 1, coulomb: 1}}
loads: {drive: {coordinate: x, force: 0.5*sign(der(x)) - 0.8}}
contacts: {floor: {gap: y, restitution: 0.5}}
states:
  sliding: {initial: 0, rate: sign(der(x))}
  flying: {initial: 0, rate: sign(y)}
simulation: {duration: 5}

#$ run --no-plots --tolerance 1e-11
#? near([final.x, final.sliding, final.rail.f_friction], [0.5/1.3, 1/1.3, 0.8], 1e-9) and near(final.flying, 3, 1e-4)
