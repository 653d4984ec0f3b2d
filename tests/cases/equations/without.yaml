# Closed forms: a unit mass on springs of 4 and 5, under a weight of 1.
coordinates: {x: 1}
gravity: [-1, 0]
frames: {block: {translate: [x, 0]}}
bodies: {block: {mass: 1}}
springs: {soft: {extension: x, stiffness: 4}, hard: {extension: x, stiffness: 5}, slack: {extension: x, stiffness: 0}}
contacts: {wall: {gap: x + 0.1}}
states: {hits: {initial: 0}}
events: {count: {after: wall.impact, set: {hits: hits + 1}}}
outputs: {total: soft.force + hard.force + wall.force, stretch: slack.extension}
simulation: {duration: 2, tolerance: 1e-10}
plots: {forces: [soft.force, hard.force], gap: [wall.gap]}

#$ run --without soft --without wall --without gravity
#? near([final.x, final.total, final.stretch], [cos(2 * sqrt(5)), 5 * cos(2 * sqrt(5)), cos(2 * sqrt(5))], 1e-8)
#? final.hits == 0 and "soft.force" not in final and picture("forces.png")
#$ run --no-plots --without hard --without wall --without hard
#? near(final.x, 1.25 * cos(4) - 0.25, 1e-8)
#$ run --no-plots --without count --save-state state.json
#? final.hits == 0 and len(of("impact")) > 0
#$ run --no-plots --resume state.json --duration 3
#? status == 2 and "count" in stderr
#$ run --without slack
#? status == 2 and "`slack` is left out, and this needs it" in stderr
#$ run --without wal
#? status == 2 and "did you mean `wall`" in stderr
