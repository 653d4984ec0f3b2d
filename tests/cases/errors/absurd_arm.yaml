# Found by fuzzing. With an arm this long the gap is all rounding, so no stretch of time is short enough to scan.
coordinates: {x: 0, y: {initial: 1, rate: -2}, theta: -30 deg}
frames:
  rod: {translate: [x, y], rotate: theta}
  tip: {parent: rod, translate: [-1e308, 0]}
bodies: {rod: {mass: 2, inertia: 0.5}}
contacts: {ground: {points: [tip], planes: [world]}}
simulation: {duration: 0.3}

#$ run --no-plots
#? status == 1 and "ground" in stderr
