# Closed form: each turn of the crank gives a quarter turn, less the clearance over the length of the slot. In mid-stroke the
# pin is at distance − arm from the wheel's axis, and the slot lags by the angle that the clearance has there.
parts: {it: {use: ../../../models/geneva_drive.yaml}}
simulation: {duration: 100, sample: 0.5}

#$ run --no-plots
#: arm = 0.1 / sqrt(2)
#? all(abs(at(turn)["it.angle"] - turn * pi / 2) <= 1e-4 / arm for turn in range(1, 101))
#? all(near((turn + 0.5) * pi / 2 - at(turn + 0.5)["it.angle"], asin(1e-4 / (0.1 - arm))) for turn in range(100))
