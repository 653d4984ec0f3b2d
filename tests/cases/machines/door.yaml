# Closed form: a door on two hinges with one skew axis is a pendulum. The second hinge repeats all five constraints.
parameters: {P: [0.1, 0.2, 0.3], u: [0.3, 0.4, 1.2]}
gravity: [8, -6, 0]
bodies: {door: {mass: 2, inertia: 0.5, center: "P + [0.4, -0.3, 0]"}}
joints:
  low: {hinge: [world, door], at: P, axis: u}
  high: {hinge: [world, door], at: P + 1.7*u, axis: u}

#$ check
#? [json.degrees_of_freedom, json.redundant_constraints] == [1, 5]
#$ linearize
#? near(json.frequencies_hz, [sqrt(10) / (2 * pi)], 1e-9)
#$ run --no-plots --set 'der(low)=7' --duration 5
#? all(near([row["der(low)"]**2 / 2 - 10 * cos(row.low), row.high], [14.5, row.low]) for row in rows) and final.low > 20
