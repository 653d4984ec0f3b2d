# A parameter in a range has shaped the equations. `--set` derives them again, and nothing else can change it.
parameters: {pairs: 1, n: 2*pairs}
repeat:
  - for: i = 1..n
    coordinates: {x$i: {initial: 0, rate: 1}}
    kinetic_energy: der(x$i)^2 / 2
outputs: {count: n}

#$ run --no-plots --set n=3 --save-state three.json
#? near([final.count, final.energy.kinetic], [3, 1.5])
#$ sweep --no-plots --vary n=2:4:3
#? status == 2 and "has shaped the equations" in json.errors[0]["message"]
#$ sweep --no-plots --vary pairs=1:2:2
#? status == 2 and "has shaped the equations" in json.errors[0]["message"]
#$ run --no-plots --set n=3 --resume three.json --duration 11
#? near(final.x3, 11)
#$ run --no-plots --set n=4 --resume three.json --duration 11
#? status == 2
