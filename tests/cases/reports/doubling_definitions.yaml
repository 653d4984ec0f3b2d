# As a tree this expression has 2^40 leaves; as a graph it is small.
coordinates: {x: 0.3}
kinetic_energy: der(x)^2 / 2
potential_energy: d40
definitions:
  d0: x
  d1: sin(d0) + cos(d0)
  d2: sin(d1) + cos(d1)
  d3: sin(d2) + cos(d2)
  d4: sin(d3) + cos(d3)
  d5: sin(d4) + cos(d4)
  d6: sin(d5) + cos(d5)
  d7: sin(d6) + cos(d6)
  d8: sin(d7) + cos(d7)
  d9: sin(d8) + cos(d8)
  d10: sin(d9) + cos(d9)
  d11: sin(d10) + cos(d10)
  d12: sin(d11) + cos(d11)
  d13: sin(d12) + cos(d12)
  d14: sin(d13) + cos(d13)
  d15: sin(d14) + cos(d14)
  d16: sin(d15) + cos(d15)
  d17: sin(d16) + cos(d16)
  d18: sin(d17) + cos(d17)
  d19: sin(d18) + cos(d18)
  d20: sin(d19) + cos(d19)
  d21: sin(d20) + cos(d20)
  d22: sin(d21) + cos(d21)
  d23: sin(d22) + cos(d22)
  d24: sin(d23) + cos(d23)
  d25: sin(d24) + cos(d24)
  d26: sin(d25) + cos(d25)
  d27: sin(d26) + cos(d26)
  d28: sin(d27) + cos(d27)
  d29: sin(d28) + cos(d28)
  d30: sin(d29) + cos(d29)
  d31: sin(d30) + cos(d30)
  d32: sin(d31) + cos(d31)
  d33: sin(d32) + cos(d32)
  d34: sin(d33) + cos(d33)
  d35: sin(d34) + cos(d34)
  d36: sin(d35) + cos(d35)
  d37: sin(d36) + cos(d36)
  d38: sin(d37) + cos(d37)
  d39: sin(d38) + cos(d38)
  d40: sin(d39) + cos(d39)

#$ eval
#: chain = lambda x, n: x if n == 0 else chain(sin(x) + cos(x), n - 1)
#? near(columns.energy.potential, chain(0.3, 40), 1e-12)
#$ derive --to text
#? 0 < len(stdout) < 100_000
