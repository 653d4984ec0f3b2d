# By hand: the z curve of linear.bus ends at 10 mm, and a damped mass let go at rest never passes its start.
coordinates: {z: 0.009}
frames:
  part: {translate: [0, 0, z]}
bodies:
  part: {mass: 100}
bushings:
  mount: {frames: [part, world], file: linear.bus}
simulation: {duration: 0.2}

#$ run
#? json.warnings == [] and picture("bushing_mount.png")
# It passes the end between its only two rows, and no picture is asked for.
#$ run --no-plots --set z=0 --set der(z)=1 --sample 0.2
#? len(json.warnings) == 1 and "`mount`" in stderr and "z curve" in stderr and len(rows) == 2
