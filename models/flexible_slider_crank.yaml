description: A slider-crank whose slender rod whips as it runs
parameters: {radius: 150 mm, length: 300 mm, diameter: 6 mm, speed: 150 rad/s}
definitions: {rod_mass: 7870 kg/m^3 * pi*diameter^2/4 * length}
bodies:
  crank: {}
  big_end: {}
  piston: {mass: rod_mass/2, center: [radius + length, 0], shape: {box: [40 mm, 24 mm], translate: [radius + length, 0]}}
joints:
  drive: {hinge: [world, crank], motion: speed*t}
  pin: {hinge: [crank, big_end], at: [radius, 0]}
  slide: {slider: [world, piston], at: [radius + length, 0]}
parts:
  rod:
    use: beam
    parent: big_end
    translate: [radius, 0]
    with: {n: 6, length: length, mass: rod_mass, EI: 200 GPa * pi*diameter^4/64}
frames:
  start: {parent: big_end, translate: [radius, 0]}
  middle: {parent: rod.link3, translate: [length/2, 0]}
  wrist: {parent: piston, translate: [radius + length, 0]}
constraints: {small_end: {coincide: [rod.tip, wrist]}}
outputs:
  bow: {value: "cross(wrist.position - start.position, middle.position - start.position).z / length", unit: mm}
simulation: {duration: 4*pi/speed}
plots: {whip: {x: drive, y: [bow]}}
