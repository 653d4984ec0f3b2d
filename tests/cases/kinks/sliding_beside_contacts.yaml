# Closed form: a friction of 1 that sticks and one of 0.5 written with sign() hold a block together against a pull of
# t/4 until t = 6. A ball with the same sign() comes to rest on a wall under 1 − t/4, and leaves it at t = 6 too.
# Both speeds are then (t − 6)²/8. A tank that drains as √h from 1 is empty at t = 2.
coordinates: {x: 0, y: 0.1}
kinetic_energy: (der(x)^2 + der(y)^2) / 2
frictions: {rail: {coordinate: x, law: stick, normal_force: 1, coulomb: 1}}
contacts: {wall: {gap: y, restitution: 0.5}}
loads:
  pull: {coordinate: x, force: t/4 - 0.5*sign(der(x))}
  press: {coordinate: y, force: t/4 - 1 - 0.5*sign(der(y))}
states: {h: {initial: 1, rate: -sign(h)*sqrt(abs(h))}}
simulation: {duration: 8, sample: 0.5}

#$ run --no-plots
#? near([at(6).x, at(6).y, final["der(x)"], final["der(y)"], at(1).h, final.h], [0, 0, 0.5, 0.5, 0.25, 0], 1e-7)
#? "warning" not in stderr
#$ run --no-plots --method implicit
#? near([at(6).x, at(6).y, final["der(x)"], final["der(y)"], at(1).h, final.h], [0, 0, 0.5, 0.5, 0.25, 0], 1e-7)
#? "warning" not in stderr
