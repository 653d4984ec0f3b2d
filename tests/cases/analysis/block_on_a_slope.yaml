# Closed form: friction holds a block where it starts if it can; otherwise the nearest rest is where it just does.
parameters: {mu: 0.8, k: 0}
coordinates: {x: 0, y: 0}
gravity: [-6, -8]
frames:
  block: {translate: [x, y]}
bodies:
  block: {mass: 2}
springs:
  tether: {extension: x, stiffness: k}
contacts:
  slope: {points: [block], planes: [world], normal: y, friction: mu}

#$ equilibrium
#? near([columns.x, columns.y], [0, 0], 1e-12) and json.stable
#$ equilibrium --set y=1
#? near(columns.y, 0, 1e-12)
#$ equilibrium --set mu=0.5 --set k=10
#? near(columns.x, -0.4, 1e-8)
#$ equilibrium --set mu=0.7
#? status == 1 and "`x` does not come to rest" in stderr
#$ linearize --set mu=0.75 --set "der(x)=-1" --input mu
#? json.states == ["x", "der(x)"] and near(json.B, [[0], [8]], 1e-12) and stderr == ""
