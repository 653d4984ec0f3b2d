# The reader works out a table's points, and the derived code a parameter's value. Both must give the closed form.
parameters:
  circular: &circular sin(pi/6) + 2*cos(pi/3) + 4*tan(pi/4) + (asin(1/2) + 2*acos(1/2) + 4*atan(1) + 8*atan2(1, -1))/pi
  hyperbolic: &hyperbolic sinh(log(2)) + 2*cosh(log(2)) + 4*tanh(log(2)) + exp(2*log(3)) + sqrt(16) + (-2)^3
  kinked: &kinked abs(-3) + 10*sign(-2) + 100*sign(0) + 1000*step(0) + 10000*step(-1) + min(2, 5)/10 + max(2, 5)/100
tables:
  f: {points: [[0, *circular], [1, *hyperbolic], [2, *kinked]], interpolation: linear}
coordinates: {x: 0}
kinetic_energy: der(x)^2 / 2
outputs: {read0: f(0), read1: f(1), read2: f(2), derived0: circular, derived1: hyperbolic, derived2: kinked}

#$ run --no-plots --duration 0.1
#? near([final.read0, final.read1, final.read2], [40 / 3, 10.65, 993.25], 1e-12)
#? near([final.derived0, final.derived1, final.derived2], [40 / 3, 10.65, 993.25], 1e-12)
