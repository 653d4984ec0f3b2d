# Closed form: a paddle held to a speed by a constraint is a moving wall, and its drive does the work.
parameters: {e: 1}
coordinates: {paddle: 0, ball: 2}
kinetic_energy: (der(paddle)^2 + 3 * der(ball)^2) / 2
constraints: {drive: paddle = 2*t}
contacts: {bat: {gap: ball - paddle, restitution: e}}
simulation: {duration: 2}

#$ run --no-plots
#? near([final["der(ball)"], final["der(paddle)"], final.energy.work], [4, 2, 24], 1e-10)
#$ run --no-plots --set e=0.5
#? near([final["der(ball)"], final.energy.work], [3, 13.5], 1e-10)
