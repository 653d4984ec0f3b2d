# Two routes to one answer: the same ball, by an event and as a contact. Its bounces end at t = 9.
coordinates: {a: 1, b: 1}
kinetic_energy: (der(a)^2 + der(b)^2) / 2
potential_energy: 2 * (a + b)
events:
  bounce: {when: a, direction: falling, set: {der(a): -0.8 * der(a)}}
contacts:
  ground: {gap: b, restitution: 0.8}
simulation: {duration: 8.5}

#$ run --no-plots
#? all(near([row.a, row["der(a)"]], [row.b, row["der(b)"]], 1e-9) or abs(row.a) < 1e-9 for row in rows)
#? near([hit.t for hit in of("event")], [hit.t for hit in of("impact")], 1e-10) and json.energy_error < 1e-12
#$ run --no-plots --duration 10
#? status == 1 and near(json.t, 9, 1e-4) and "bounce" in stderr and "contact" in stderr
