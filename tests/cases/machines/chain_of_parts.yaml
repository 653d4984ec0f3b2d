# A fault that only deriving finds still names the part that it is in.
templates: {s: {coordinates: {q: 0}, kinetic_energy: der(q)^2, outputs: {o: "diff(der(der(q)), q)"}}}
parts: {a: {use: s}}

#$ check
#? status == 2 and "in the part `a`" in stderr
