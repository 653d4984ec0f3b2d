# Closed form: the rest pose is x = f/k, and is stable where k > 0. With k = 0 there is none.
parameters: {k: 2, f: 1}
coordinates: {x: 0}
kinetic_energy: der(x)^2 / 2
potential_energy: k * x^2 / 2 - f * x

#$ sweep --at-equilibrium --vary k=-2,0,4 --plot stable --plot x
#? [row.status for row in rows] == ["ok", "failed", "ok"] and [rows[0].stable, rows[2].stable] == [0, 1]
#? near([rows[0].x, rows[2].x], [-0.5, 0.25]) and picture("sweep.png")
#$ sweep --at-equilibrium --set k=0 --vary f=1,2
#? status == 1 and "every run failed" in stderr
#$ sweep --at-equilibrium --cases {dir}/springs.csv
#? near([row.x for row in rows], [0.5, 2, -1]) and picture("sweep.png")
#$ sweep --at-equilibrium --vary 'f=uniform(k, 2*k)' --runs 40
#? all(1 < row.x and row.x < 2 for row in rows) and len(rows) == 40 and picture("sweep.png")
#: forces = [row.f for row in rows]
#$ sweep --at-equilibrium --no-plots --vary 'k=normal(2, 0.1)' --vary 'f=uniform(2, 4)' --runs 50 --seed 0
#? [row.f for row in rows][:40] == forces and near([row.x for row in rows], [row.f / row.k for row in rows])
#$ sweep --at-equilibrium --no-plots --vary 'f=uniform(2, 4)' --runs 40 --seed 1
#? all(row.f not in forces for row in rows)
#$ sweep --vary 'f=normal(1, 0.1)'
#? status == 2 and "--runs" in stderr
#$ sweep --vary f=1,2 --seed 1
#? status == 2 and "nothing in it is random" in stderr
#$ sweep --vary 'f=normal(1)' --runs 5
#? status == 2 and "normal(MEAN, DEVIATION)" in stderr
#$ sweep --vary 'f=normal(1, -1)' --runs 5
#? status == 2 and "negative deviation" in stderr
#$ sweep --vary 'f=normal(1, 1e308)' --runs 5
#? status == 2 and "not finite" in stderr
#$ sweep --vary 'f=uniform(2, 1)' --runs 5
#? status == 2 and "lower end first" in stderr
#$ sweep --vary 'f=uniform(1, 2)' --runs 2000000
#? status == 2 and "limit" in stderr
