# Closed form: by Newton's law all touching contacts are struck at once, so an elastic ball that meets two others leaves
# the speeds −1/3, 2/3, 2/3. With Stronge's law at the second contact, that follows in a round of its own.
coordinates: {a: {initial: -0.5, rate: 1}, b: 0, c: 0, p: {initial: -0.5, rate: 1}, q: 0, r: 0}
kinetic_energy: (der(a)^2 + der(b)^2 + der(c)^2 + der(p)^2 + der(q)^2 + der(r)^2) / 2
contacts:
  ab: {gap: b - a, law: newton}
  bc: {gap: c - b, law: newton}
  pq: {gap: q - p, law: newton}
  qr: {gap: r - q}
simulation: {duration: 1}

#$ run --no-plots
#? near([final["der(" + name + ")"] for name in ["a", "b", "c", "p", "q", "r"]], [-1/3, 2/3, 2/3, 0, 0, 1], 1e-9)
#? json.warnings == []
