# Closed form: a part's hull is a tetrahedron until `with` moves its fifth point out, to make two on one triangle. Hinged
# about z under gravity along x, its first acceleration is −g·∫y/∫(x² + y²), and its mirror image has the same.
gravity: [1, 0, 0]
templates:
  rock:
    parameters: {P: [0.1, 0.1, 0.1]}
    bodies: {stone: {density: 6, shape: {hull: [[0, 0, 0], [1, 0, 0], [0, 2, 0], [0, 0, 1], P], color: peru}}}
    joints: {pin: {hinge: [world, stone]}}
    outputs: {inertia: "diff(momentum(pin), der(pin))", acceleration: der(der(pin))}
parts:
  plain: {use: rock}
  twice: {use: rock, translate: [2, 0], with: {P: [0, 0, -1]}}
  image: {use: rock, translate: [4, 0], mirror: y, with: {P: [0, 0, -1]}}

#$ eval
#: inertia = 2 * (1**2 + 2**2) / 10
#? near([columns.plain.inertia, columns.twice.inertia, columns.image.inertia], [inertia, 2 * inertia, 2 * inertia], 1e-10)
#? near([columns.twice.acceleration, columns.image.acceleration], [-2 * 0.5 / inertia, -2 * 0.5 / inertia], 1e-10)
