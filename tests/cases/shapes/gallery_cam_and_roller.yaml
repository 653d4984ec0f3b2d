# Closed form: on the nose, the roller's centre is d = 53 mm from the axis, on a path of radius ρ = 38 mm, and so accelerates
# inwards at ω²·(d²/ρ − d). It jumps once the spring and the weight cannot give 0.1 kg that.
parameters: {f: 1, critical: sqrt((13 + 0.981) / 0.1 / (0.053^2/0.038 - 0.053))}
parts: {it: {use: ../../../models/cam_and_roller.yaml, with: {speed: f*critical}}}
gravity: [0, -9.81]
simulation: {duration: 0.06, sample: 0.06}

#$ run --no-plots --set f=0.99
#? not of("release") and near(json["max"]["it.rise"], 15)
#$ run --no-plots --set f=1.03
#? of("release") and of("impact") and json["max"]["it.jump"] > 0
