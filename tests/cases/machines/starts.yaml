# By construction: the outer model replaces what it says of a part's start, and no more.
templates: {s: {coordinates: {q: {initial: 2, rate: 3}}, kinetic_energy: der(q)^2 / 2}}
parts: {a: {use: s}, b: {use: s}}
coordinates: {a.q: 5, b.q: {rate: 7}}

#$ eval
#? [columns.a.q, columns["der(a.q)"], columns.b.q, columns["der(b.q)"]] == [5, 3, 2, 7]
