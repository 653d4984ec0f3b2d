# Closed forms, for x = cos t over one period, with rows only at its ends.
parameters: {k: 1}
coordinates: {x: 1}
kinetic_energy: der(x)^2 / 2
potential_energy: k * x^2 / 2
outputs:
  speed: der(x)
  peaked: -abs(x - 0.3)
  high: step(x - 0.5)
  hum: sin(1000 * t)
  noise: sin(x)^2 + cos(x)^2 - 1
simulation: {duration: 2 * pi, sample: 2 * pi}

#$ run --no-plots
#? near([json["min"].speed, json["max"].speed, json.rms.speed], [-1, 1, sqrt(1 / 2)], 1e-7)
#? near([json["min"].peaked, json["max"].peaked, json.rms.peaked], [-1.3, 0, sqrt(0.59)], 1e-7)
#? near([json["min"].high, json["max"].high, json.rms.high], [0, 1, sqrt(1 / 3)], 1e-7)
#? near([json["min"].hum, json["max"].hum, json.rms.hum], [-1, 1, sqrt(1 / 2)], 1e-7)
#? json.rms.noise < 1e-15 and not json.warnings and json.fallbacks == 0
#: first = [json["max"].speed, json.rms.high]
#$ run --no-plots --sample 0.01
#? [json["max"].speed, json.rms.high] == first
#$ sweep --no-plots --vary k=1:4:2
#? [rows[0]["max(speed)"], rows[0]["rms(high)"]] == first and near(rows[1]["max(speed)"], 2, 1e-7)
#? [row.fallbacks for row in rows] == [0, 0]
