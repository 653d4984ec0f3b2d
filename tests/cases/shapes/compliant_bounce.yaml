# Closed forms: a linear spring is pressed for π·√(m/k), up to the force v·√(k·m). With Hunt and Crossley's damping, the
# speeds before and after obey c·(u + v) = ln((1 + c·u)/(1 − c·v)), whatever the exponent.
parameters: {c: 0, n: 1}
coordinates: {y1: {initial: 0.3, rate: -2}, y2: {initial: 0.3, rate: -2}, y3: {initial: 0.2, rate: -2}}
frames:
  one: {translate: [0, y1], shape: {circle: 0.1}}
  two: {translate: [1, y2]}
  three: {translate: [2, y3]}
bodies: {one: {mass: 4}, two: {mass: 4}, three: {mass: 4}}
contacts:
  shape: {shapes: [one], planes: [world], stiffness: 1e4, exponent: n, damping: c}
  point: {points: [two], planes: [world], radius: 0.1, stiffness: 1e4, exponent: n, damping: c}
  written: {gap: y3, stiffness: 1e4, exponent: n, damping: c}
outputs: {a: shape.one.world.force, b: point.two.world.force, d: written.force, depth: -shape.world.one.gap}
simulation: {duration: 1}

#$ run --no-plots
#? near([hit.t for hit in of("impact")], [0.1, 0.1, 0.1], 1e-9) and near([end.t for end in of("release")], [0.1 + pi / 50 for it in range(3)], 1e-7)
#? near([json["max"][name] for name in ["a", "b", "d", "depth"]], [400, 400, 400, 0.04])
#? all(near(row.energy.total, 24, 1e-7) for row in rows) and not json.warnings
#? near(at(0.13).energy.potential, 24 * sin(1.5)**2)
#$ run --no-plots --set c=0.3 --set n=1.5
#? all(near(0.3 * (2 + v), log(1.6 / (1 - 0.3 * v))) for v in [final["der(y1)"], final["der(y2)"], final["der(y3)"]])
#? final["der(y1)"] > 1 and json.energy_error < 1e-7
#$ run --no-plots --set c=0.3 --set n=1.5 --method implicit
#? all(near(0.3 * (2 + v), log(1.6 / (1 - 0.3 * v))) for v in [final["der(y1)"], final["der(y2)"], final["der(y3)"]])
