# Closed form: from rest to rest over a distance of 1, the least of T + ∫u²dt has u linear in time, and so any knots
# find it: ∫u²dt = 12/T³, T = √6, and u begins at 6/T².
parameters: {u: 0, T: 1}
coordinates: {x: 0}
kinetic_energy: der(x)^2 / 2
loads: {motor: {coordinate: x, force: u}}
outputs: {effort: u^2}
simulation: {duration: T}

#$ optimize --control u --knots 5 --free T=0.1:10 --minimize 'T + integral(effort)' --such-that 'x = 1' --such-that 'der(x) = 0'
#? near(json.parameters["T"], sqrt(6), 1e-4) and near(json.controls["u"], [1, 0.5, 0, -0.5, -1], 1e-3)
#? near(json.objective, 4*sqrt(6)/3) and "control.csv" in json.files
