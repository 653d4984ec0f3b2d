# Closed form: |x|² is x², so at the origin, at rest, the mass is 1 and each term below adds a plain stiffness or damping.
# Along x the stiffness is 3 + 2 + 10 + 100, along y it is 3 + 14 + 10 + 100, and the damping is 2.
parameters: {c: 2, n: 2}
coordinates: {x: 0, y: 0}
frames: {p: {translate: [x, y]}}
definitions: {speed: sqrt(der(x)^2 + der(y)^2), r: 'distance(p, world)'}
kinetic_energy: 2 * (speed / c)^2
potential_energy: 3/2 * r * r + abs(x)^2 + 7 * abs(y)^n
springs:
  written: {extension: r, stiffness: 10}
  curved: {frames: [world, p], force: 100 * sin(curved.extension) + 2 * curved.rate}

#$ linearize
#? near(json.A[2], [-115, 0, -2, 0], 1e-12) and near(json.A[3], [0, -127, 0, -2], 1e-12)

# Any higher power has no stiffness at the origin.
#$ linearize --set n=3
#? near(json.A[3], [0, -113, 0, -2], 1e-12)

# Away from it, at x = 0.3 and y = -0.4, r is 0.5.
#$ eval --set x=0.3 --set y=-0.4
#? near(json.accelerations, [-15 * 0.3 - 60 * sin(0.5), 27 * 0.4 + 80 * sin(0.5)], 1e-12)
