# Closed form: a ball on a spring of force k·δ^1.5 sinks to δ = (5·m·v²/(4·k))^0.4. Past the switch, δ^1.5 has no value.
coordinates: {y: {initial: 1, rate: -2}}
kinetic_energy: der(y)^2 / 2
loads:
  ground: {coordinate: y, force: 5e5 * max(0, -y)^1.5}
events:
  deepest: {when: der(y)}
simulation: {duration: 1, tolerance: 1e-10}

#$ run --no-plots
#? near([of("event")[0].y, final["der(y)"]], [-0.01, 2], 1e-7)
