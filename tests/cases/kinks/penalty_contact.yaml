# A spring and a damper that act while the body is in the wall. With ζ = 0.1 it leaves at exp(−πζ/√(1 − ζ²)).
coordinates: {y: {initial: 1, rate: -1}}
kinetic_energy: der(y)^2 / 2
definitions: {depth: "max(0, -y)"}
loads: {wall: {coordinate: y, force: 100*depth - 2*der(y)*sign(depth)}}
simulation: {duration: 3}

#$ run --no-plots
#? near(final["der(y)"], exp(-pi/sqrt(99)), 1e-8)
