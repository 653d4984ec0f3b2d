# Closed form: a ball that is thrown along a rough floor ends rolling at (5·v + 2·r·w)/7, whichever way it skids.
parameters: {r: 0.1, mu: 0.3}
coordinates: {x: {initial: 0, rate: 2}, y: {initial: 0, rate: 1}, z: r, R: {orientation: [{z: 0}], rate: [0, 30, 0]}}
gravity: [0, 0, -10]
frames: {ball: {translate: [x, y, z], rotate: R, shape: {ellipsoid: [r, r, r]}}}
bodies: {ball: {mass: 1, inertia: [0.4*r^2, 0.4*r^2, 0.4*r^2]}}
contacts: {floor: {shapes: [ball], planes: [world], normal: z, restitution: 0, friction: mu}}
simulation: {duration: 1}

#$ gradient --no-plots --of der(x) --of der(y) --by r --by mu
#? near([json.gradient["der(x)"]["r"], json.gradient["der(y)"]["r"], json.gradient["der(x)"]["mu"]], [60/7, 0, 0])
#? json.warnings == []
