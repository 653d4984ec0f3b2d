# Closed form: a bead with no weight keeps its energy round a corner of its wire, so its speed in x falls from 1
# to 1/√(1 + h²) where the slope h begins, at x = w.
parameters: {h: 1, w: 1}
coordinates: {x: {initial: 0.25, rate: 1}}
tables: {wire: {points: [[0, 0], [w, 0], [w + 1, h]], interpolation: linear}}
frames: {bead: {translate: [x, wire(x)]}}
bodies: {bead: {mass: 1}}
simulation: {duration: 5}

#$ sweep --no-plots --vary h=0,1,2 --vary w=1,2
#? len(rows) == 6 and all(near(row.x, row.w + (5.25 - row.w) / sqrt(1 + row.h**2), 1e-8) for row in rows)
