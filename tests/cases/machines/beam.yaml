# Published: a cantilever rings at (βL)²·√(EI/mL³), with βL = 1.875104, 4.694091 and 7.854757. Under a tip load of EI/L²,
# the elastica's tip is 0.056433 L back and 0.301721 L down.
parameters: {load: 0, L: 2 m, EI: 3 N*m^2}
parts: {blade: {use: beam, with: {length: L, EI: EI, mass: 5 kg}}}
loads: {weight: {frame: blade.tip, force: [0, -load*EI/L^2]}}
outputs: {back: 1 - blade.tip.x/L, down: -blade.tip.y/L}

#$ linearize
#: exact = [root**2 * sqrt(3 / (5 * 8)) / (2 * pi) for root in [1.875104, 4.694091, 7.854757]]
#? near([json.frequencies_hz[i] / exact[i] for i in range(3)], [1, 1, 1], 0.005)
#$ equilibrium --set load=1
#? near([columns.back / 0.056433, columns.down / 0.301721], [1, 1], 0.002)
#$ equilibrium --set load=1e-4 --set blade.n=2
#? near(columns.down / 1e-4, (0.75**2 + 0.25**2) / 2)
