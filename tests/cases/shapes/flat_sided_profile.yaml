# Statics: a profile with two straight sides falls over and lies on one, at the height of its ends' radius.
coordinates: {x: 0, y: 1.5, a: 0.4}
gravity: [0, -10]
frames:
  table: {shape: {box: [20, 1], translate: [0, -0.5]}}
  pill:
    translate: [x, y]
    rotate: a
    shape:
      along: s
      profile:
        - step(pi - s)*(step(pi/2 - s)*(pi/4 + sin(2*s)/2) + (1 - step(pi/2 - s))*(3*pi/4 - s))
          - (1 - step(pi - s))*(step(3*pi/2 - s)*(pi/4 + sin(2*s)/2) + (1 - step(3*pi/2 - s))*(7*pi/4 - s))
        - step(pi - s)*(1 - step(pi/2 - s)*(1 + cos(2*s)))/2 - (1 - step(pi - s))*(1 - step(3*pi/2 - s)*(1 + cos(2*s)))/2
bodies: {pill: {mass: 1, inertia: 0.3}}
contacts: {rest: {shapes: [pill, table], friction: 0.5, restitution: 0.2}}
simulation: {duration: 5}

#$ run --no-plots
#? near([final.y, sin(final.a), final.energy.kinetic], [0.5, 0, 0], 1e-7) and json.min_gap > -1e-8
