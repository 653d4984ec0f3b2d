# Closed form: both curves are zero but for a ridge 2 mm wide at 5 m, so a mass that leaves the centre along a line loses
# the ridge's area: 0.1 J on the positive side and 0.2 J on the negative. No step may pass over it.
parameters: {side: 1}
coordinates: {x: {rate: 0.6 * side}, y: {rate: 0.8 * side}}
frames: {slug: {translate: [x, y]}}
bodies: {slug: {mass: 1}}
bushings:
  sleeve: {frames: [slug, world], file: ridge.bus, coupling: cylindrical}

#$ run --no-plots
#? near(final.energy.kinetic, 0.4, 1e-7) and near(final.y / final.x, 4 / 3, 1e-9)

#$ run --no-plots --set side=-1
#? near(final.energy.kinetic, 0.3, 1e-7)
