description: Five hundred balls pour from a hopper into a bin, by time-stepping
parameters: {across: 10, layers: 5, r: 10 mm, mouth: 45 mm, rim: 130 mm, bin: 130 mm, level: 150 mm, mu: 0.3}
definitions: {top: level + rim - mouth}
gravity: [0, 0, -9.81]
repeat:
  # Four plates make the funnel, and four planes the bin.
  - for: i = 1..4
    frames:
      chute$i:
        rotate: $i*90 deg
        shape:
          hull: [[mouth, -mouth, level], [mouth, mouth, level], [rim, -rim, top], [rim, rim, top], [rim, 0, top - r]]
      wall$i: {parent: chute$i, translate: [-bin, 0, 0], rotate: {y: 90 deg}}
  # Square layers, each a little askew.
  - for: k = 1..layers
    repeat:
      - for: i = 1..across
        repeat:
          - for: j = 1..across
            coordinates:
              x$(i)_$(j)_$k: 2.2*r*($i - (across + 1)/2) + 0.08*r*sin($j + 2*$k)
              y$(i)_$(j)_$k: 2.2*r*($j - (across + 1)/2) + 0.08*r*cos($i + 3*$k)
              z$(i)_$(j)_$k: top + 2.2*r*($k - 1)
              R$(i)_$(j)_$k: {orientation: 0}
            frames:
              ball$(i)_$(j)_$k:
                translate: [x$(i)_$(j)_$k, y$(i)_$(j)_$k, z$(i)_$(j)_$k]
                rotate: R$(i)_$(j)_$k
                shape: {sphere: r}
            bodies:
              ball$(i)_$(j)_$k: {density: 2500}
contacts:
  pile: {shapes: [ball*, chute*], planes: [world, wall*], normal: z, restitution: 0, friction: mu}
simulation: {method: stepping, step: 1 ms, duration: 2, sample: 20 ms}
