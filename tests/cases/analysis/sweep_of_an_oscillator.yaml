# Closed form: x = x₀·cos(√k·t). A negative mass is refused, and is a row.
parameters: {k: 4, m: 1}
coordinates: {x: 1}
frames:
  bob: {translate: [x, 0]}
bodies:
  bob: {mass: m}
springs:
  coil: {extension: x, stiffness: k}
outputs: {twice: 2*x}
simulation: {duration: 2}

#$ sweep --vary k=1:9:3 --vary x=1:2:2
#? [[row.k, row["initial(x)"]] for row in rows] == [[1, 1], [1, 2], [5, 1], [5, 2], [9, 1], [9, 2]]
#? near([row.x for row in rows], [row["initial(x)"] * cos(2 * sqrt(row.k)) for row in rows])
#? near(rows[3]["max(twice)"], 4) and near(rows[3]["min(twice)"], -4, 1e-5) and picture("sweep.png")
#$ sweep --vary m=-1:1:3 --duration pi
#? [row.status for row in rows] == ["failed", "failed", "ok"] and "mass" in rows[0].run.error and rows[0].x == ""
#? near(rows[2].x, 1) and json.failed == 2 and picture("sweep.png")
#$ sweep --vary k=0:1:11 --shard 2/3 --no-plots
#? [row.k for row in rows] == [0.3, 0.4, 0.5, 0.6]
#$ sweep --vary k=1:4:2 --set "x=k/2" --no-plots
#? near([row.x for row in rows], [cos(2) / 2, 2 * cos(4)])
#$ sweep --vary k=1:2:2000 --vary m=1:2:2000
#? status == 2 and "4000000" in stderr
#$ sweep --vary k=1:2:3 --vary k=1:2:3
#? status == 2 and "twice" in stderr
#$ sweep --vary k=1:2
#? status == 2 and "FROM:TO:COUNT" in stderr
#$ sweep --vary k=1:2:3 --shard 0/2
#? status == 2
#$ sweep --vary k=1:2:3 --tolerance 5
#? status == 2 and "tolerance" in stderr
