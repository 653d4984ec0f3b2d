# An elastic ball that lands at 1e-7 m/s would bounce 5e-16 m high, 50 million times a second. Its contact is closed
# instead, which takes m·v²/2 = 1e-14 J, and the run must say so. At 1 m/s it lands every 2·v/g = 0.2 s.
parameters: {speed: 1e-7}
coordinates: {y: {initial: 1, rate: -speed}}
kinetic_energy: 2 * der(y)^2 / 2
potential_energy: 2 * 10 * y
contacts: {floor: {gap: y - 1}}
simulation: {duration: 0.9}

#$ run --no-plots
#? json.fallbacks == 1 and near(final.y, 1, 1e-14)
#? len(json.warnings) == 1 and "the elastic contact `floor` was closed" in json.warnings[0]
#? "at t = 0, taking 1e-14 of energy" in json.warnings[0]
#$ run --no-plots --set speed=1
#? json.fallbacks == 0 and json.warnings == [] and json.impacts == 5
#$ sweep --no-plots --vary speed=1e-7:1:2
#? [row.fallbacks for row in rows] == [1, 0] and "`floor` was closed" in stderr
