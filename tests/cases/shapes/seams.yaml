# Closed form: a crate slides v²/(2μg) over a floor of tiles, and does not trip at their seams.
coordinates: {x: {initial: 0.1, rate: 3}, y: {initial: 0.2, rate: 4}, z: 0.05, R: {orientation: {z: turn}}}
parameters: {turn: 0}
gravity: [0, 0, -10]
repeat:
  - for: i = 0..2
    repeat:
      - for: j = 0..3
        frames: {tile$(i)_$j: {translate: [0.8*$i, 0.8*$j, -0.1], shape: {box: [0.8, 0.8, 0.2]}}}
frames: {crate: {translate: [x, y, z], rotate: R, shape: {box: [0.4, 0.4, 0.1]}}}
bodies: {crate: {density: 500}}
contacts: {floor: {shapes: [crate], against: [tile*], friction: 0.5, restitution: 0.5}}
simulation: {duration: 1.5}

#$ run --no-plots
#? near([final.x, final.y, final.z], [1.6, 2.2, 0.05]) and not of("impact") and not json.warnings
#$ run --no-plots --set turn=0.3
#? near([final.x, final.y, final.z], [1.6, 2.2, 0.05]) and not of("impact") and not json.warnings
