# Closed form: a ball that is dropped from h bounces at t₁ = √(2h/g), and comes to rest at t₁·(1 + e)/(1 − e). An event
# kicks the other ball back up, at its first impact, with the speed that it fell at.
coordinates: {y1: 1.35, y2: 1.25}
gravity: [0, -10]
frames: {one: {translate: [0, y1], shape: {circle: 0.1}}, two: {translate: [1, y2]}}
bodies: {one: {mass: 1}, two: {mass: 1}}
states: {count: 0, first: 0, rested: 0, kicks: 0}
contacts:
  floor: {shapes: [one], planes: [world], restitution: 0.5}
  mat: {points: [two], planes: [world], restitution: 0}
events:
  counting: {after: floor.impact, set: {count: count + 1}}
  noting: {after: floor.world.one.impact, if: count < 1, set: {first: der(y1)}}
  resting: {after: floor.rest, set: {rested: t}}
  kick: {after: mat.impact, if: kicks < 1, set: {der(y2): 5, kicks: kicks + 1}}
simulation: {duration: 2}

#$ run --no-plots
#? final.count == len([hit for hit in of("impact") if hit.name == "floor.one.world"]) and final.count > 10
#? near([final.first, final.rested], [2.5, 1.5])
#? near([it.t for it in events if it.name == "mat.two.world"], [0.5, 1.5, 1.5]) and json.energy_error < 1e-8
