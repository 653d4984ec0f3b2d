# A hinge with friction lies on its stop, so the two hold the same motion. The torque 40·(t − 1) lifts it once it
# passes the friction of 2, at t = 1.05; the angle is then 40·(t − 1.05)³/6.
coordinates: {a: 0, b: 0}
kinetic_energy: (der(a)^2 + (der(a) + der(b))^2) / 2
loads:
  lift: {coordinate: a, force: 40*(t - 1)}
contacts: {stop: {gap: a, restitution: 0}}
frictions:
  first: {coordinate: a, normal_force: 2, coulomb: 1, law: stick}
simulation: {duration: 1.5}

#$ run --no-plots
#? near(final.a, 40*0.45**3/6, 1e-7) and near(of("release")[0].t, 1.05, 1e-7) and len(json.warnings) == 0
