# Closed form: on a slope, a block stays if μ > tan α, and else gains g·(sin α − μ·cos α). The cone is round, so the
# direction of the slope in the plane does not matter.
parameters: {mu: 0.51, tilt: atan(0.5)}
coordinates: {x: 0, y: 0, z: 0}
gravity: [6*sin(tilt), 8*sin(tilt), -10*cos(tilt)]
frames: {block: {translate: [x, y, z]}}
bodies: {block: {mass: 3}}
contacts: {slope: {points: [block], planes: [world], normal: z, friction: mu, restitution: 0}}
outputs: {push: slope.block.world.force, rub: slope.block.world.friction, gap: slope.block.world.gap}
simulation: {method: stepping, duration: 2}

#$ run --no-plots
#: c = 2 / sqrt(5)
#? near([final.x, final.y, final.z, final.gap], [0, 0, 0, 0], 1e-9)
#? all(near([row.push, row.rub], [30 * c, 15 * c]) for row in rows)

#$ run --no-plots --set mu=0.4
#? near([final.x, final.y, final.rub], [0.6 * 2 * c, 0.8 * 2 * c, 12 * c], 1e-5) and near(final.energy.work, -24 * c * c, 1e-5)
