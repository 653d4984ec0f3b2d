# By construction: a triangle of masses from nested ranges, whose size a part passes on; lists that join; a pattern of names.
templates:
  rack:
    parameters: {rows: 2}
    repeat:
      - for: i = 1..rows
        repeat:
          - for: j = 1..i
            coordinates: {y$(i)_$j: $i + $(j - 2)^2}
            frames: {ball$(i)_$j: {translate: [$j, y$(i)_$j]}}
            bodies: {ball$(i)_$j: {mass: 1}}
    contacts: {floor: {points: ball*, planes: world, restitution: 0}}
parameters: {size: 3, k: {guess: 1}}
gravity: [0, -10]
parts: {rack: {use: rack, with: {rows: size}}}
tables: {squares: {points: [[0, 0]], interpolation: linear}}
repeat:
  - {for: i = 1..size, tables: {squares: {points: [[$i, $i^2]]}}}
  - {for: i = 1..0, coordinates: {never: 0}}
  - {for: i = size..size, targets: [k = $i], outputs: {last: rack.y$(i)_1, halfway: squares(2.5)}}

#$ eval
#? near([columns.last, columns.halfway, columns.k, columns.energy.potential], [4, 6.5, 3, 10 * (14 + 1 + 1 + 2)])
#$ run --no-plots --set size=4 --set rack.y4_4=1
#? near([rows[0].last, rows[0].rack.y4_4, final.energy.total], [5, 1, 0])
#$ sweep --vary size=3:4:2
#? status != 0 and "size" in stderr + stdout
