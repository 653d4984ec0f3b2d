# Closed forms: the inertias about z of an elliptic plate on a pin at the end of its long axis, of a pyramid about the
# middle of its base, and of a wire frame about a corner. Each turns at 1 rad/s, and sizes are set after deriving.
parameters: {a: 1, b: 0.5, w: 1, h: 1}
coordinates: {p: {rate: 1}, q: 0, r: 0}
frames:
  cam: {rotate: p, shape: {profile: [a + a*cos(s), b*sin(s)], along: s, color: teal}}
  pyramid: {translate: [4, 0], rotate: q}
  wire: {translate: [0, 4], rotate: r}
bodies:
  cam: {density: 3}
  pyramid: {density: 2, shape: {hull: [[w, w, 0], [w, -w, 0], [-w, w, 0], [-w, -w, 0], [0, 0, h]]}}
  wire: {mass: 5, uniform: true, shape: {box: [w, w], translate: [w/2, w/2], hollow: true, color: [1, 0.5, 0]}}
simulation: {duration: 0.1}

#$ run --no-plots --set a=2 --set b=0.7
#? near(2 * final.energy.kinetic, 3 * pi * 2 * 0.7 * ((2**2 + 0.7**2) / 4 + 2**2), 1e-10)
#$ run --no-plots --set der(p)=0 --set der(q)=1 --set w=1.5 --set h=-4
#? near(2 * final.energy.kinetic, 2 * 3**2 * 4 / 3 * 3**2 / 10, 1e-10)
#$ run --animate --set der(p)=0 --set der(r)=1 --set w=3
#? near(2 * final.energy.kinetic, 5 * (3**2 / 3 + 3**2 / 2), 1e-10)
#? picture("frames.png") and picture("paths.png") and picture("animation.gif")
