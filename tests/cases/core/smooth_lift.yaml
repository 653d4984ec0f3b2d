# A pulse of twice the weight, 0.2 s wide in 100 s, lifts a point off the floor once. Until then only the normal force
# feels it, whether the point glides or is held fast by friction.
parameters: {speed: 1, mu: 0, when: 37}
coordinates: {x: {initial: 0, rate: speed}, y: 0}
gravity: [0, -1]
frames: {p: {translate: [x, y]}}
bodies: {p: {mass: 1}}
loads: {l: {coordinate: y, force: 2*exp(-((t-when)/0.2)^2)}}
contacts: {floor: {points: [p], planes: [world], restitution: 0, friction: mu}}
simulation: {duration: 100}

#$ run --no-plots
#? json.impacts==1
#$ run --no-plots --set when=37.4
#? json.impacts==1
#$ run --no-plots --set when=37.8
#? json.impacts==1
#$ run --no-plots --set when=38.2
#? json.impacts==1
#$ run --no-plots --set speed=0 --set mu=0.5
#? json.impacts==1
