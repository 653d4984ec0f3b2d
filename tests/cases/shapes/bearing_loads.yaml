# Statics: a uniform bar is hinged to the world at one end, and lies on a fixed peg 0.8 along it. The peg carries 5/8 of its
# weight, and the hinge the rest. So it is in a mirror image too.
gravity: [0, -10]
templates:
  lever:
    frames: {peg: {translate: [0.8, -0.15], shape: {circle: 0.1}}}
    bodies: {bar: {mass: 8, uniform: true, shape: {box: [1, 0.1], translate: [0.5, 0]}}}
    joints: {pivot: {hinge: [world, bar]}}
    contacts: {lies: {shapes: [bar, peg], restitution: 0}}
    outputs: {carried: lies.peg.bar.force, held: peg.fy, hinged: pivot.fy}
parts: {right: {use: lever}, left: {use: lever, mirror: x}}
outputs: {moment: right.pivot.mz, apart: left.peg.x - right.peg.x}
simulation: {duration: 1}

#$ run --no-plots
#? all(near([final[side + ".carried"], final[side + ".held"], final[side + ".hinged"]], [50, 50, 30]) for side in ["left", "right"])
#? near([final.moment, final.apart], [0, -1.6])
