description: A bowling ball with side spin skids along a curve, then rolls straight
parameters: {m: 7, r: 0.108, mu: 0.12}
coordinates:
  x: {initial: 0, rate: 6}
  y: {initial: 0, rate: -0.3}
  z: r
  R: {orientation: 0, rate: [-25, 0, 0]}
gravity: [0, 0, -9.81]
frames:
  ball: {translate: [x, y, z], rotate: R}
bodies:
  ball: {mass: m, inertia: 2/5 * m * r^2}
contacts:
  lane: {points: [ball], planes: [world], normal: z, radius: r, restitution: 0, friction: mu}
simulation: {duration: 3}
plots:
  track: {x: x, y: [y]}
  friction: [lane.ball.world.friction]
