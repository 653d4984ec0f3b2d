description: A Stewart platform, whose six legs are driven in a wave
parameters: {base: 500 mm, top: 300 mm, height: 600 mm, stroke: 40 mm}
gravity: [0, 0, -9.81]
bodies:
  platform: {mass: 20 kg, uniform: true, shape: {cylinder: top, from: [0, 0, height], to: [0, 0, height + 20 mm]}}
repeat:
  - for: i = 1..6
    definitions:
      a$i: $i*60 deg + $((-1)^i * 20) * deg
      b$i: $i*60 deg - $((-1)^i * 20) * deg
      foot$i: base * [cos(a$i), sin(a$i), 0]
      head$i: "[top*cos(b$i), top*sin(b$i), height]"
      line$i: head$i - foot$i
      side$i: cross([0, 0, 1], line$i)
    bodies:
      barrel$i: {mass: 2 kg, uniform: true, shape: {cylinder: 20 mm, from: foot$i, to: foot$i + 0.6*line$i}}
      piston$i: {mass: 1 kg, uniform: true, shape: {cylinder: 10 mm, from: head$i - 0.6*line$i, to: head$i}}
    joints:
      gimbal$i: {universal: [world, barrel$i], at: foot$i, axis: side$i, axis2: "cross(line$i, side$i)"}
      leg$i: {slider: [barrel$i, piston$i], at: foot$i + line$i/2, axis: line$i, motion: stroke*sin(pi*t + $i*60 deg)}
      socket$i: {ball: [piston$i, platform], at: head$i}
    plots: {thrusts: [leg$i.force]}
outputs: {roll: {value: platform.roll, unit: deg}, pitch: {value: platform.pitch, unit: deg}}
simulation: {duration: 2}
