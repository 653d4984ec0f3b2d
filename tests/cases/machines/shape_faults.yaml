# Geometry: each setting spoils one shape, so that the mass that was derived for it would be wrong.
parameters: {x: 1, inner: 0.1, top: 1, loop: 0.5, turns: 1, r: 0.1, l: 1, kink: 0}
coordinates: {q: 0}
frames: {plate: {rotate: q}, rock: {rotate: q}, cam: {rotate: q}, bar: {rotate: q}}
bodies:
  plate: {density: 1, shape: {polygon: [[0, 0], [1, 0], [x, 1], [0, 1]]}}
  rock: {density: 1, shape: {hull: [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, top], [inner, inner, inner*top]]}}
  cam:
    density: 1
    shape: {profile: [(1 + loop*cos(s))*cos(turns*s), (1 + loop*cos(s))*sin(turns*s) + kink*abs(cos(s))], along: s}
  bar: {density: 1, shape: {cylinder: r, from: [0, 0], to: [l, 0]}}
simulation: {duration: 0.1}

#$ run --no-plots --set inner=0.3 --set x=0.1 --set loop=0.6
#? not json.warnings
#$ run --no-plots --set x=-1
#? status == 2 and "polygon of `plate` crosses" in stderr and "corners 2 and 4" in stderr and ".yaml:6:" in stderr
#$ run --no-plots --set inner=0.4
#? status == 2 and "hull of `rock` has other faces" in stderr
#$ run --no-plots --set top=0
#? status == 2 and "hull of `rock` is flat" in stderr
#$ run --no-plots --set loop=2
#? status == 2 and "profile of `cam` crosses" in stderr
#$ run --no-plots --set turns=0.9
#? status == 2 and "profile of `cam` is not closed" in stderr
#$ run --no-plots --set kink=0.5
#? "profile of `cam` has a corner" in stderr
#$ run --no-plots --set r=-0.1
#? status == 2 and "radius of the cylinder of `bar`" in stderr
#$ run --no-plots --set l=0
#? status == 2 and "length of the cylinder of `bar`" in stderr
