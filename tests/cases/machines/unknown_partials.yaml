# Both derivatives would come out as 0, which is wrong, so both are refused.
parameters: {m: 2, h: 1}
coordinates: {x: 1}
lagrangian: m*der(x)^2/2 - x
tables: {hill: {points: [[0, 0], [1, h], [2, 0]]}}
outputs:
  by_mass: "diff(der(der(x)), m)"
  by_height: "diff(hill(x), h)"

#$ check
#? status == 2 and sorted([error["line"] for error in json.errors]) == [7, 8]
