# With no normal force the brake holds nothing: x″ = −4x − x′, whose roots are −½ ± i·√15/2.
parameters: {k: 4}
coordinates: {x: 0}
kinetic_energy: der(x)^2 / 2
potential_energy: k*x^2 / 2
frictions: {brake: {coordinate: x, law: stick, normal_force: 0, coulomb: 1, viscous: 1}}

#$ linearize
#? near(sorted([value[1] for value in json.eigenvalues]), [-sqrt(15)/2, sqrt(15)/2], 1e-12)
#$ equilibrium --set k=-2
#? not json.stable
