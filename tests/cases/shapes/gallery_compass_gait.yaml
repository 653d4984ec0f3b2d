# The period is from an independent integration of the pinned model with its impact map.
parts: {it: {use: ../../../models/compass_gait.yaml}}
gravity: [9.81*sin(it.slope), -9.81*cos(it.slope)]
simulation: {duration: 3, tolerance: 1e-10}

#$ run --no-plots
#? near([step.t for step in of("event")], [0.734460621336 * k for k in range(1, 5)])
