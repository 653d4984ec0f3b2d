# Mathieu's equation at its first resonance: each instant is stable, but the motion grows. A mere force is no such doubt.
parameters: {depth: 0.5}
coordinates: {x: 0}
kinetic_energy: der(x)^2 / 2
potential_energy: (1 + depth * cos(2*t)) * x^2 / 2 - x * sin(3*t)

#$ equilibrium
#? "changes with time" in stderr
#$ linearize --set depth=0
#? json.warnings == []
