# Geometry: a crank of 1 and a rod of 1 reach no further than 2, so a slider drawn at √2 and moved on by 1 misses by √2 − 1.
parameters: {stroke: 1}
bodies: {crank: {inertia: 1}, link: {}, block: {mass: 1}}
joints:
  axle: {hinge: [world, crank]}
  pin: {hinge: [crank, link], at: [sqrt(0.5), sqrt(0.5)]}
  rail: {slider: [world, block], motion: stroke}
  wrist: {hinge: [link, block], at: [sqrt(2), 0]}

#$ check
#? status == 2 and len(json.errors) == 1 and "cannot close: it stays open by 0.4142 m and 0 degrees" in json.errors[0]["message"]
#$ eval --set stroke=0.5
#? near(columns.axle, acos((sqrt(2) + 0.5) / 2) - pi / 4)
