# Twelve equal lags in a row, all at zero, take a unit step at `onset`. The last leaves zero as the twelfth power of
# time. Closed form: the tail of Poisson's distribution, 1 − exp(−τ)·Σ τᵏ/k! over k < 12, with τ = w·(t − onset).
parameters: {w: 5, onset: 0}
coordinates: {x: 0}
kinetic_energy: der(x)^2 / 2
states:
  z1: {initial: 0, rate: w * (step(t - onset) - z1)}
  z2: {initial: 0, rate: w * (z1 - z2)}
  z3: {initial: 0, rate: w * (z2 - z3)}
  z4: {initial: 0, rate: w * (z3 - z4)}
  z5: {initial: 0, rate: w * (z4 - z5)}
  z6: {initial: 0, rate: w * (z5 - z6)}
  z7: {initial: 0, rate: w * (z6 - z7)}
  z8: {initial: 0, rate: w * (z7 - z8)}
  z9: {initial: 0, rate: w * (z8 - z9)}
  z10: {initial: 0, rate: w * (z9 - z10)}
  z11: {initial: 0, rate: w * (z10 - z11)}
  z12: {initial: 0, rate: w * (z11 - z12)}
simulation: {duration: onset + 2}

#$ run --no-plots
#: factorials = [1, 1, 2, 6, 24, 120, 720, 5040, 40320, 362880, 3628800, 39916800]
#: tail = 1 - exp(-10) * sum(10**k / factorials[k] for k in range(12))
#? near(final.z12, tail, 1e-8) and json.steps < 500
#$ run --no-plots --method implicit
#? near(final.z12, tail, 1e-8) and json.steps < 500
#$ run --no-plots --set onset=86400
#? near(final.z12, tail, 1e-8) and json.steps < 500
#$ run --no-plots --set onset=86400 --method implicit
#? near(final.z12, tail, 1e-8) and json.steps < 500
