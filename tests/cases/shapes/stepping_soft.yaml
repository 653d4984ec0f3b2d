# Closed form: Hertz's contact is entered by (5·m·v²/(4k))^(2/5), and gives the speed back. Under a weight, a contact
# comes to rest at the depth (m·g/k)^(1/n), however stiff it is for the step.
parameters: {k: 1e5, c: 0, g: 0, v: 1, n: 1.5}
coordinates: {y: {initial: 0.11, rate: -v}}
gravity: [0, -g]
frames: {ball: {translate: [0, y]}}
bodies: {ball: {mass: 1}}
contacts: {floor: {points: [ball], planes: [world], radius: 0.1, stiffness: k, exponent: n, damping: c}}
outputs: {depth: -floor.ball.world.gap, push: floor.ball.world.force}
simulation: {method: stepping, step: 2e-4, duration: 0.1, sample: 3e-4}

#$ run --no-plots
#: deepest = (5 / 4e5)**0.4
#? near(max(row.depth for row in rows) / deepest, 1, 1e-3) and near(max(row.push for row in rows) / (1e5 * deepest**1.5), 1, 1e-3)
#? near(final["der(y)"], 1, 1e-8) and all(near(row.energy.total, 0.5, 1e-4) for row in rows)

#$ run --no-plots --set k=1e14
#? near(final["der(y)"], 1, 1e-6)

#$ run --no-plots --set g=10 --set c=2 --duration 2 --sample 0.1
#? near([final.depth / 1e-4**(1 / 1.5), final.push], [1, 10], 1e-5) and near(final.energy.potential, 1 - 6 * final.depth, 1e-8)

#$ run --no-plots --set g=10 --set c=2 --set k=1e10 --set n=1 --duration 2 --sample 0.1
#? near([final.depth * 1e9, final.push], [1, 10], 1e-3) and json.warnings == []
