# Two bodies on a very stiff spring fall together, and a force that fades with distance never balances: no rest pose.
parameters: {g: 10, wall: 0}
coordinates: {a: 0, b: 0.001}
kinetic_energy: (der(a)^2 + der(b)^2) / 2
potential_energy: g*(a + b) + wall*exp(-a) + 1e12*(a - b)^2

#$ equilibrium
#? status == 1 and "no rest pose" in stderr
#$ equilibrium --set g=0 --set wall=1
#? status == 1 and "no rest pose" in stderr
#$ equilibrium --set g=0
#? near([columns.a, columns.b], [0.0005, 0.0005], 1e-9) and json.stable
