# Closed forms for three controllers of a mass that starts at rest at 1, and for a product of two switches.
# - The relay on x + x′ reaches its line at t = √3 − 1, and x then decays as exp(−t).
# - The switched gain swings y as cos(2t) until tan(2t) = 1/2, and y then decays likewise, far below the tolerance.
# - The quickest control brings z to rest at t = 2, and holds it there.
# - A series switch feeds a tank only while a valve, which itself slides, is open half the time.
coordinates: {x: 1, y: 1, z: 1}
kinetic_energy: (der(x)^2 + der(y)^2 + der(z)^2) / 2
loads:
  relay: {coordinate: x, force: -sign(x + der(x))}
  gain: {coordinate: y, force: -4*abs(y)*sign(y + der(y))}
  quickest: {coordinate: z, force: -sign(z + der(z)*abs(der(z))/2)}
states:
  valve: {initial: 0.1, rate: step(-valve) - 0.5}
  tank: {initial: 0.1, rate: step(-valve)*step(-tank) - 0.125}
outputs: {command: -sign(x + der(x)), feeding: step(-tank)}
simulation: {duration: 60, sample: 0.5}

#$ run --no-plots
#: reached = [sqrt(3) - 1, atan(0.5)/2]
#: decayed = reached[0]*exp(reached[0] - 3)
#? near([at(3).x, at(3).command], [decayed, decayed], 1e-8)
#? near(at(3).y, cos(2*reached[1])*exp(reached[1] - 3), 1e-8) and near([final.x, final.y], [0, 0], 1e-8)
#? near([at(1.5).z, at(3).z, final.z, final["der(z)"]], [0.125, 0, 0, 0], 1e-7)
#? near([final.valve, final.tank, final.feeding], [0, 0, 0.25], 1e-9) and len(events) < 1000
