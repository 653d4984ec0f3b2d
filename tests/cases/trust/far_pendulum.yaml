# A mass whirls on a unit rod about a pivot 3 km off. In so short a run its position is rounded more coarsely than a
# step moves it, so the rod's direction stands still while the velocity turns. It turns at one radian a second.
coordinates: {x: {initial: 3000.6, rate: -0.8}, y: {initial: 3000.8, rate: 0.6}}
frames: {bob: {translate: [x, y]}}
bodies: {bob: {mass: 1}}
constraints: {rod: (x - 3000)^2 + (y - 3000)^2 = 1}
simulation: {duration: 1e-6}

#$ run --no-plots
#? near([final["der(x)"], final["der(y)"]], [-sin(atan2(0.8, 0.6) + 1e-6), cos(atan2(0.8, 0.6) + 1e-6)], 1e-11)
#? json.evaluations < 3000
