# By hand: the normal force is m·g·cos(slope), and only dry friction that takes it from gravity is lost with it.
parameters: {g: 9.81, slope: 0, mu: 0.5}
coordinates: {x: 0, y: 0, z: 0, spin: {initial: 0, rate: 1}}
gravity: [0, -g]
frames:
  rail: {rotate: slope}
  boom: {rotate: spin}
  block: {parent: rail, translate: [x, 0]}
  bead: {parent: boom, translate: [y, 0]}
  piston: {parent: rail, translate: [z, 0]}
bodies: {block: {mass: 1}, bead: {mass: 1}, piston: {mass: 1}, boom: {inertia: 1}}
frictions:
  grip: {frame: block, along: rail, coulomb: mu}
  whirl: {frame: bead, along: boom, breakaway: mu}
  seal: {frame: piston, along: rail, coulomb: mu, normal_force: 0}
  oil: {frame: piston, along: rail, viscous: 1}

#$ check
#: warned = lambda: [name for name in ["grip", "whirl", "seal", "oil"] if any("`" + name + "` takes from gravity" in warning for warning in json.warnings)]
#? json.warnings == []
#$ check --set g=0
#? warned() == ["grip", "whirl"]
#$ run --no-plots --duration 0.1 --set slope=pi/2
#? warned() == ["grip"]
#$ check --set slope=pi/2 --set spin=pi/2 --set mu=0
#? json.warnings == []
#$ check --set g=1e-18 --set slope=1.57
#? json.warnings == []
