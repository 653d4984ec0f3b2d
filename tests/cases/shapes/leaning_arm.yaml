# Statics: a level arm of weight 20 rests its end on a ball, so that the ball and the hinge each carry half.
gravity: [0, -10]
frames: {post: {translate: [2, -0.3], shape: {circle: 0.2}}}
bodies: {arm: {mass: 2, center: [1, 0], inertia: 1, shape: {circle: 0.1, translate: [2, 0]}}}
joints: {pivot: {hinge: [world, arm]}}
coordinates: {pivot: 0.3}
contacts: {prop: {shapes: [arm, post], restitution: 0.3}}
outputs: {carried: prop.arm.post.force, borne: pivot.fy, apart: prop.arm.post.gap}
simulation: {duration: 2}

#$ run --no-plots
#? near([final.pivot, final.carried, final.borne, final.apart], [0, 10, 10, 0], 1e-9)
#? near(rows[0].apart, hypot(2 * cos(0.3) - 2, 2 * sin(0.3) + 0.3) - 0.3, 1e-12) and len(of("rest")) == 1
#$ equilibrium
#? near([columns.pivot, columns.carried, columns.borne], [0, 10, 10], 1e-9)
#$ run --no-plots --duration 1 --save-state resting.json
#? len(of("rest")) == 1
#$ run --no-plots --resume resting.json
#? not events and near(final.carried, 10, 1e-9)
