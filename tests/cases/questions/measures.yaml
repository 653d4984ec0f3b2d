# Closed form: x = (v/w)·sin(w·t) with w = √k, until it comes down to −x/2 of its peak at t = 7π/(6·w).
parameters: {k: 4, v: 3}
coordinates: {x: {initial: 0, rate: v}}
kinetic_energy: der(x)^2 / 2
springs: {coil: {extension: x, stiffness: k}}
events: {back: {when: x + v/(2*sqrt(k)), stop: true}}

#$ gradient --no-plots --of t --of max(x) --of min(x) --of max(coil.force) --of integral(x) --by k --by v
#: by_k = [json.gradient[name]["k"] for name in ["t", "max(x)", "min(x)", "max(coil.force)", "integral(x)"]]
#? near(by_k, [-7*pi/96, -3/16, 3/32, 3/4, -3*(1 + sqrt(3)/2)/16], 1e-7) and json.warnings == []
# Half a period is as long as k makes it, and the rms over it is v/√(2·k).
#$ gradient --no-plots --of rms(x) --of t --by k --duration pi/sqrt(k)
#? near([json.gradient["rms(x)"]["k"], json.gradient["t"]["k"]], [-3/(16*sqrt(2)), -pi/16], 1e-7)
#$ gradient --no-plots --of max(x) --by k --set v=k
#? near(json.gradient["max(x)"]["k"], 1/4, 1e-7)
# The quickest return with a peak of 1 at least has k = v².
#$ optimize --free k=1:100 --minimize t --such-that 'max(x) >= 1'
#? near([json.parameters["k"], json.objective], [9, 7*pi/18]) and json.files == ["progress.png", "optimum.png"]
#$ optimize --no-plots --free k=1:100 --maximize 'max(x) - 3/(4*k)'
#? near(json.parameters["k"], 1)
#$ optimize --no-plots --free k=1:100 --minimize t --such-that 'max(x) >= 4'
#? status == 1 and json.status == "failed" and "miss the constraint `max(x) >= 4`" in stderr
#$ optimize --free k=3 --minimize t
#? status == 2 and "does not have two bounds" in stderr
