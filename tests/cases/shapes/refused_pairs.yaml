# What cannot collide is refused by name: a cylinder in a hollow sphere, and a profile with a corner.
parameters: {kink: 0}
coordinates: {z: 0, x: 9}
frames:
  globe: {shape: {sphere: 2, hollow: true}}
  coin: {translate: [0, 0, z], shape: {cylinder: 0.1, from: [0, 0, 0], to: [0, 0, 0.1]}}
  cam: {shape: {profile: [(1 + kink*sin(s/2))*cos(s), (1 + kink*sin(s/2))*sin(s)], along: s}}
  disc: {translate: [x, 0], shape: {circle: 0.1}}
bodies: {coin: {mass: 1}, disc: {mass: 1}}
contacts: {inside: {shapes: [coin, globe]}, ride: {shapes: [disc, cam]}}

#$ run --no-plots
#? status != 0 and "`globe`" in stderr and "`coin`" in stderr and "from within" in stderr
#$ run --no-plots --set kink=0.1
#? status != 0 and "`cam`" in stderr and "has a corner" in stderr
