# Closed form: a ball on a table that rises by A·(1 − cos ωt) leaves it where A·ω²·cos ωt = −g, and flies on from there.
# The drive bears the table and the ball until then. Under a low roof the ball is crushed.
parameters: {A: 0.2, w: 10, roof_height: 5}
coordinates: {table: 0, y: 0}
gravity: [0, -10]
frames: {top: {translate: [0, table]}, ball: {translate: [0, y]}}
bodies: {top: {mass: 5}, ball: {mass: 1}}
constraints: {drive: table = A*(1 - cos(w*t))}
contacts:
  seat: {gap: y - table, restitution: 0}
  roof: {gap: roof_height - y, restitution: 0}
outputs: {effort: drive.force, push: seat.force}
simulation: {method: stepping, step: 2e-4, duration: 0.4, sample: 0.01}

#$ run --no-plots
#: flight = 0.4 - 2 * pi / 30
#? near(final.y, 0.3 + sqrt(3) * flight - 5 * flight**2, 1e-3) and json.energy_error < 1e-5
#? near([at(0.1).push, abs(at(0.1).effort)], [10 + 20 * cos(1), 6 * (10 + 20 * cos(1))], 3e-3)

#$ run --no-plots --set roof_height=0.05
#? status == 1 and "the mechanism jams" in stderr
