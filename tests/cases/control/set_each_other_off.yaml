# Each reset throws the other's guard across zero.
coordinates: {x: 0}
kinetic_energy: der(x)^2 / 2
states: {z: {initial: -1}}
events:
  start: {when: t - 1, set: {z: 1}}
  down: {when: z, direction: rising, set: {z: -1}}
  up: {when: z, direction: falling, set: {z: 1}}

#$ run --no-plots
#? status == 1 and near(json.t, 1) and "`down`" in stderr and "`up`" in stderr
