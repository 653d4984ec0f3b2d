# noisy.csv is a ring-down with k = 40, c = 0.2 and x = 0.8, plus noise. The expected values are those of SciPy's
# curve_fit on the closed form. The start is five cycles out by the end of the data.
parameters: {k: 14, c: 1, m: 1, unused: 3}
coordinates: {x: 1}
kinetic_energy: m * der(x)^2 / 2
springs:
  mount: {extension: x, stiffness: k, damping: c}

#$ fit --data {dir}/noisy.csv --free k --free c --free x
#? near([json.parameters[name] for name in ("k", "c", "x")], [40.01231259, 0.19466814, 0.79105154], 1e-6)
#? near([json.standard_errors[name] for name in ("k", "c", "x")], [0.01492061, 0.0039461, 0.00867093], 1e-6)
#? near(json.rms, 0.0188818443, 1e-9) and stderr == ""
#$ fit --data {dir}/noisy.csv --free k --free c --free m --free x --free unused --no-plots
#? near(json.parameters["k"] / json.parameters["m"], 40.01231259, 1e-6)
#? "cannot tell `k`, `c` and `m` apart" in stderr and "`unused` has no effect" in stderr
#? near(json.standard_errors["x"], 0.00867093, 1e-6)
#$ fit --data {dir}/noisy.csv --free kk
#? status == 2 and "`k`" in stderr
