# Closed form: a cap lies on eight springs round its rim. It sinks by m·g/(8·k), and the moment M leans it by
# M/(4·k·r² − m·g·h). Near its tipping load, f = 1, it stands on fewer of them, and stays short of its balance.
parameters: {f: 0.25}
coordinates: {x: 0, y: 0, z: 0.2, Q: {orientation: 0}}
gravity: [5*f*cos(0.3), 5*f*sin(0.3), -10]
frames: {can: {translate: [x, y, z], rotate: Q, shape: {cylinder: 0.1, from: [0, 0, -0.2], to: [0, 0, 0.2]}}}
bodies: {can: {mass: 1, uniform: true}}
contacts: {floor: {shapes: [can], planes: [world], normal: z, friction: 0.8, stiffness: 1e6, damping: 100}}
outputs: {lean: sqrt(can.ez.x^2 + can.ez.y^2)}
simulation: {duration: 0.2}

#$ run --no-plots
#? near([(0.2 - final.z) * 8e5, final.lean * (4e4 - 2) / 0.25], [1, 1], 1e-3) and json.steps < 2000
#$ run --no-plots --set f=0.96 --duration 1
#? json.max["lean"] < atan(0.5) - atan(0.48) and final.lean < 1e-3 and json.warnings == []
#$ run --no-plots --set f=0.96 --duration 3 --method stepping
#? json.max["lean"] < atan(0.5) - atan(0.48) and final.lean < 1e-3 and json.warnings == []
