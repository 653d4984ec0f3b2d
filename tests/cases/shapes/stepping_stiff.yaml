# Closed form: a damper of 1e4 against a force of 1 gives a speed of 1e-4, which a step of 1e-3 must be halved to find.
# A spring of 1e7 is too stiff for that step, and the run must say so.
parameters: {c: 1e4, k: 0}
coordinates: {x: 0}
kinetic_energy: der(x)^2 / 2
potential_energy: k*x^2 / 2
loads: {push: {coordinate: x, force: 1 - c*der(x)}}
simulation: {method: stepping, step: 1e-3, duration: 0.1}

#$ run --no-plots
#? near([1e4 * final["der(x)"], 1e5 * final.x], [1, 0.999], 1e-3) and json.warnings == []

#$ run --no-plots --set c=0 --set k=1e7
#? "the energy balance is off" in stderr and "`step`" in stderr

#$ run --no-plots --set c=0 --set k=1e7 --duration 1
#? status == 1 and "no finite value" in stderr

#$ run --no-plots --set c=1e9
#? status == 1 and "too fast for steps" in stderr

#$ linearize
#? status == 2 and "needs derivatives" in stderr

#$ equilibrium
#? status == 2 and "needs derivatives" in stderr

#$ run --no-plots --max-steps 50
#? status == 2 and "this needs 100 steps" in stderr
