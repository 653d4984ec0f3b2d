# A soft ball sinks by v·√(m/k) = 3 cm, which takes its centre through a thin plate or a hollow box's wall. Steps
# cannot then tell on which side it is, and say so. A stiffer one comes back to the height that it fell from.
parameters: {plate: 2e5, shell: 2e5}
coordinates: {y: 1, h: 1}
gravity: [0, -10]
frames:
  one: {translate: [0, y], shape: {circle: 0.02}}
  sheet: {shape: {box: [1, 0.005]}}
  two: {translate: [3, h], shape: {circle: 0.02}}
  crate: {shape: {box: [1, 4], translate: [3, 2], hollow: true}}
bodies: {one: {mass: 1}, two: {mass: 1}}
contacts: {thin: {shapes: [one, sheet], stiffness: plate}, hollow: {shapes: [two, crate], stiffness: shell}}
simulation: {duration: 0.892, method: stepping, step: 1e-3}

#$ run --no-plots
#? near([final.y, final.h], [1, 1], 1e-3) and json.warnings == []
#$ run --no-plots --set plate=2e4
#? status != 0 and "`sheet`" in stderr and "on which side" in stderr and "`stiffness`" in stderr
#$ run --no-plots --set shell=2e4
#? status != 0 and "`crate`" in stderr and "on which side" in stderr
