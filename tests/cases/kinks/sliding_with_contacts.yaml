# Closed form: a relay holds the speed of x at t²/2 with the force t, which also lifts a weight of 1.5 off its floor at
# t = 1.5, and breaks a friction of 1 at t = 1. A ball of mass 1 and speed 4.125 strikes x elastically at t = 0.5, and
# gives it that speed; the relay brakes by 5 until 4.125 − 5·(t − 0.5) = t²/2, at t = √38.25 − 5.
parameters: {speed: 0}
coordinates: {x: 0, y: 0, s: 0, ball: {initial: 1/48 - 4.125/2, rate: speed}}
kinetic_energy: (der(x)^2 + der(y)^2 + der(s)^2 + der(ball)^2) / 2
potential_energy: 1.5*y
definitions: {u: 5*sign(t^2/2 - der(x))}
loads: {drive: {coordinate: x, force: u}, lift: {coordinate: y, force: u}, drag: {coordinate: s, force: u}}
contacts: {floor: {gap: y, restitution: 0}, hit: {gap: x - ball, restitution: 1}}
frictions: {rail: {coordinate: s, law: stick, normal_force: 1, coulomb: 1}}
outputs: {command: u}
simulation: {duration: 3, sample: 0.1}

#$ run --no-plots
#? near([final.x, final["der(y)"], final["der(s)"], final.command], [4.5, 1.125, 2, 3], 1e-7)
#? near([of("release")[-1].t, of("slip")[-1].t, at(0.5).rail.f_friction], [1.5, 1, -0.5], 1e-7) and json.energy_error < 1e-8
#$ run --no-plots --set speed=4.125
#? near([of("stick")[0].t, final["der(x)"], at(1).command], [sqrt(38.25) - 5, 4.5, -5], 1e-8)
