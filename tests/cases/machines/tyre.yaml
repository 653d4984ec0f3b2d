# Pacejka's formula for the slip s = 0.5/√(10² + 0.5²) of a wheel that is dragged and spun; and statics, for a braked
# wheel that is pushed at a standstill, and for one that is lifted off the road.
parameters: {speed: 10, spin: 10.5/0.28, height: 0.28, shift: 0}
bodies: {carrier: {}}
joints: {track: {slider: [world, carrier], motion: speed*t + shift*(1 - exp(-t^2))}}
parts: {tyre: {use: tyre, parent: carrier, translate: [0, 0, height], with: {ground: world}}}
constraints: {turned: tyre.spin = spin*t}
simulation: {duration: 6}

#$ run --no-plots
#: magic = lambda s: sin(1.9 * atan(10 * s - 0.97 * (10 * s - atan(10 * s))))
#: pull = 4000 * magic(0.5 / sqrt(100.25))
#? near([final.tyre.load, -final["track.force"], final.turned.force], [4000, pull, 0.28 * pull])
#$ run --no-plots --set speed=0 --set spin=0 --set shift=0.002
#: strain = 1 - exp(-sqrt(2) * 0.002 / 0.2)
#? near(final["track.force"], 4000 * magic(strain / sqrt(2)))
#$ run --no-plots --set height=0.31
#? near([final.tyre.load, final["track.force"]], [0, 0])
