# By hand. A torque of 8 winds a unit spring on a crank's bearing to 8 rad, and a pointer is geared to that bearing.
coordinates: {a: 0, pointer: {guess: 0}}
frames:
  arm: {rotate: a}
  tip: {parent: arm, translate: [2, 0]}
bodies: {tip: {mass: 1}}
kinetic_energy: der(pointer)^2 / 2
definitions: {bearing: "atan2(tip.y, tip.x)"}
springs: {torsion: {extension: bearing, stiffness: 1}}
loads: {motor: {coordinate: a, force: 8}}
constraints: {gear: pointer = 2 * bearing}
simulation: {duration: 1, start: equilibrium}

#$ run --no-plots
#? near([final.a, final.pointer], [8, 16])
