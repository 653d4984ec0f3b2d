# Closed form: a knife-edge follower stands at the cam's radius. The cam dwells for half a turn, and its curvature jumps.
coordinates: {y: 1}
gravity: [0, -10]
frames:
  cam:
    rotate: pi/2 - t
    shape: {profile: [(1 + 0.6*step(pi - s)*sin(s)^2)*cos(s), (1 + 0.6*step(pi - s)*sin(s)^2)*sin(s)], along: s}
  tip: {translate: [0, y]}
bodies: {tip: {mass: 1}}
contacts: {ride: {points: [tip], against: [cam], restitution: 0}}
simulation: {duration: 14}

#$ run --no-plots
#? all(near(row.y, 1 + 0.6 * max(0, sin(row.t))**2, 1e-8) for row in rows) and not of("impact") and not of("release")
