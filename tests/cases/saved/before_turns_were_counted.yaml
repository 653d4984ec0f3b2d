# Closed form: a = 10·sin t, and the cord's load stays where it hangs. The state is from the first release, which
# remembered the cord's length but not the turns of the spring.
coordinates: {a: {initial: 0, rate: 10}, y: -2}
gravity: [0, -9.81]
frames: {load: {translate: [0, y]}}
bodies: {load: {mass: 1}}
kinetic_energy: der(a)^2 / 2
springs: {torsion: {extension: "atan2(2 * sin(a), 2 * cos(a))", stiffness: 1}}
cables: {cord: {path: [{point: load}, {point: world}]}}

#$ run --no-plots --duration 2 --resume {dir}/before_turns_were_counted.json
#? near([final.a, final.y], [10 * sin(2), -2])
