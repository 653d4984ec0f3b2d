//! Shares a load among redundant rows as equal springs would, which gives the forces of least norm.
//!
//! Each dependent row is a combination of the pivots, and its spring takes the same combination S of their forces.
//! What it takes relieves them by X times as much. So its force y solves (I + Sᵀ·X)·y = Sᵀ·x, where x are the pivots'
//! forces with no help. Springs may be anchored at a *prestress*, which is then taken from x and y in their law. A row that is *unloaded* takes nothing, whatever its spring would.

use std::ops::Range;

use crate::constraint::Factored;
use crate::linear::{Cholesky, Envelope, Lu, add_scaled, dot, refill, zero};

/// With more dependents than this in an island, S and X would cost more than all else. The sharing is then found by
/// [`Filter`], and no row is unloaded.
pub(super) const MOST_DEPENDENTS: usize = 64;

/// The rest cannot take up an unloaded row's force if their equations have a pivot as small as this.
const SINGULAR: f64 = 1e-9;

/// The redundant rows of one island.
#[derive(Clone)]
struct Group {
    /// Among the unknowns of the basic solve, and among the dependents.
    unknowns: Range<usize>,
    dependents: Range<usize>,
    /// Its equations: one for each dependent, then one for each unloaded pivot.
    equations: Range<usize>,
    /// The place whose loading last changed; and whether no more may.
    toggled: Option<usize>,
    is_settled: bool,
}

/// Islands do not meet, so the k-th dependent of each shares the k-th column of S, and of X, with the others.
#[derive(Clone, Default)]
pub(super) struct Sharing {
    groups: Vec<Group>,
    /// The place of each unknown and of each dependent.
    unknowns: Vec<usize>,
    dependents: Vec<usize>,
    springs: Vec<f64>,
    reliefs: Vec<f64>,
    /// By place.
    is_unloaded: Vec<bool>,
    spring_forces: Vec<f64>,
    envelope: Envelope,
    matrix: Lu,
    scratch: Vec<f64>,
}

impl Sharing {
    /// Finds S, for a basic solve whose unknowns lie at these places. Returns the number of columns.
    pub(super) fn find_springs(&mut self, factored: &Factored, unknowns: &[usize]) -> usize {
        let (jacobian, pivots) = (factored.jacobian(), factored.pivots());
        refill(&mut self.unknowns, unknowns.iter().copied());
        refill(&mut self.dependents, factored.dependents().iter().copied());
        let among = |list: &[usize], places: &Range<usize>| {
            list.partition_point(|&place| place < places.start)..list.partition_point(|&place| place < places.end)
        };
        let groups = jacobian.islands().iter().map(|island| Group {
            unknowns: among(unknowns, &island.places),
            dependents: among(factored.dependents(), &island.places),
            equations: 0..0,
            toggled: None,
            is_settled: false,
        });
        refill(&mut self.groups, groups.filter(|group| !group.dependents.is_empty()));
        let columns = self.groups.iter().map(|group| group.dependents.len()).max().unwrap_or(0);
        if columns > MOST_DEPENDENTS {
            return columns;
        }
        zero(&mut self.springs, columns * unknowns.len());
        let (delassus, weights) = (jacobian.delassus(), jacobian.weights());
        for column in 0..columns {
            let each = || {
                self.groups
                    .iter()
                    .filter_map(|group| Some((group, self.dependents[group.dependents.clone().nth(column)?])))
            };
            zero(&mut self.scratch, pivots.len());
            for (_, place) in each() {
                let near = factored.pivots_among(&delassus.columns(place));
                near.for_each(|pivot| self.scratch[pivot] = delassus[(place, pivots[pivot])]);
            }
            factored.cholesky().solve(&mut self.scratch);
            for (group, place) in each() {
                let mut pivot =
                    pivots.partition_point(|&pivot| pivot < unknowns.get(group.unknowns.start).map_or(0, |&it| it));
                for unknown in group.unknowns.clone() {
                    if pivots.get(pivot) == Some(&unknowns[unknown]) {
                        // The springs are equal before the rows are scaled.
                        let ratio = weights[pivots[pivot]] / weights[place];
                        self.springs[column * unknowns.len() + unknown] = self.scratch[pivot] * ratio * ratio;
                        pivot += 1;
                    }
                }
            }
        }
        self.is_unloaded.resize(weights.len(), false);

        zero(&mut self.spring_forces, weights.len());
        columns
    }

    /// Finds X. `relieve(places, column)` writes the basic solve's answer to a unit force at each of some dependents.
    pub(super) fn find_reliefs(&mut self, mut relieve: impl FnMut(&mut dyn Iterator<Item = usize>, &mut [f64])) {
        zero(&mut self.reliefs, self.springs.len());
        self.is_unloaded.fill(false);
        self.groups.iter_mut().for_each(|group| (group.toggled, group.is_settled) = (None, false));

        for (column, relief) in self.reliefs.chunks_exact_mut(self.unknowns.len().max(1)).enumerate() {
            let dependents = self.groups.iter().filter_map(|group| group.dependents.clone().nth(column));
            relieve(&mut dependents.map(|dependent| self.dependents[dependent]), relief);
        }
        self.factor();
    }

    fn factor(&mut self) {
        let Self { groups, unknowns, dependents, springs, reliefs, is_unloaded, envelope, matrix, .. } = self;
        let mut count = 0;
        for group in groups.iter_mut() {
            let unloaded = group.unknowns.clone().filter(|&unknown| is_unloaded[unknowns[unknown]]).count();
            group.equations = count..count + group.dependents.len() + unloaded;
            count = group.equations.end;
        }
        envelope.set(groups.iter().flat_map(|group| group.equations.clone().map(|_| group.equations.end)));
        matrix.reset(envelope);
        for group in groups.iter() {
            let column = |index: usize| {
                index * unknowns.len() + group.unknowns.start..index * unknowns.len() + group.unknowns.end
            };
            let loaded =
                || (0..group.dependents.len()).filter(|&k| !is_unloaded[dependents[group.dependents.start + k]]);
            let unloaded = || (0..group.unknowns.len()).filter(|&p| is_unloaded[unknowns[group.unknowns.start + p]]);
            // An unloaded pivot's force is zero by its own equation, so it may stay in the sum.
            for j in 0..group.dependents.len() {
                let (row, spring) = (matrix.row_mut(group.equations.start + j), &springs[column(j)]);
                loaded().for_each(|k| row[k] = dot(spring, &reliefs[column(k)]));
                row[j] += 1.0;
                unloaded().zip(group.dependents.len()..).for_each(|(p, index)| row[index] = -spring[p]);
            }
            for (p, index) in unloaded().zip(group.dependents.len()..) {
                let row = matrix.row_mut(group.equations.start + index);
                loaded().for_each(|k| row[k] = reliefs[column(k)][p]);
            }
        }
        matrix.factor();
    }

    /// Turns the basic solve's forces into their share, and calls `take(place, force)` for each dependent. `prestress`
    /// has a force for each place, or none at all.
    pub(super) fn share(&mut self, basic: &mut [f64], prestress: &[f64], mut take: impl FnMut(usize, f64)) {
        let Self {
            groups, unknowns, dependents, springs, reliefs, is_unloaded, spring_forces, matrix, scratch, ..
        } = self;
        let column = |group: &Group, index: usize| {
            index * unknowns.len() + group.unknowns.start..index * unknowns.len() + group.unknowns.end
        };
        let unloaded = |group: &Group| group.unknowns.clone().filter(|&unknown| is_unloaded[unknowns[unknown]]);
        scratch.clear();
        for group in groups.iter() {
            scratch.extend(dependents[group.dependents.clone()].iter().enumerate().map(|(j, &place)| {
                let (spring, places) = (&springs[column(group, j)], &unknowns[group.unknowns.clone()]);
                let anchored =
                    |own: &f64| own - spring.iter().zip(places).map(|(it, &at)| it * prestress[at]).sum::<f64>();
                dot(spring, &basic[group.unknowns.clone()]) + prestress.get(place).map_or(0.0, anchored)
            }));
            scratch.extend(unloaded(group).map(|unknown| basic[unknown]));
        }
        matrix.solve(scratch);
        for group in groups.iter() {
            let (of_dependents, of_unloaded) = scratch[group.equations.clone()].split_at(group.dependents.len());
            for (k, (&place, &force)) in dependents[group.dependents.clone()].iter().zip(of_dependents).enumerate() {
                spring_forces[place] = force;
                if !is_unloaded[place] {
                    add_scaled(&mut basic[group.unknowns.clone()], -force, &reliefs[column(group, k)]);
                    take(place, force);
                }
            }
            group.unknowns.clone().for_each(|unknown| spring_forces[unknowns[unknown]] = basic[unknown]);
            for (unknown, &force) in unloaded(group).zip(of_unloaded) {
                (spring_forces[unknowns[unknown]], basic[unknown]) = (force, 0.0);
            }
        }
    }

    /// In each island, unloads the row among those that `may_unload` which pulls hardest, or loads again one whose
    /// spring would push. Returns whether any changed.
    pub(super) fn unload(&mut self, may_unload: impl Fn(usize) -> bool) -> bool {
        let Self { groups, unknowns, dependents, is_unloaded, spring_forces, .. } = self;
        for group in groups.iter_mut() {
            let wrongness = |place: usize| spring_forces[place] * if is_unloaded[place] { 1.0 } else { -1.0 };
            let places = unknowns[group.unknowns.clone()].iter().chain(&dependents[group.dependents.clone()]).copied();
            let wrong = places.filter(|&place| !group.is_settled && wrongness(place) > 0.0 && may_unload(place));
            group.toggled = wrong.max_by(|&a, &b| wrongness(a).total_cmp(&wrongness(b)));
            group.toggled.into_iter().for_each(|place| is_unloaded[place] ^= true);
        }
        if self.groups.iter().all(|group| group.toggled.is_none()) {
            return false;
        }
        self.factor();
        // Where the rest cannot hold the load, the mode ends about here, and until then this row pulls.
        let mut has_failed = false;
        for group in &mut self.groups {
            let is_singular = || group.equations.clone().any(|equation| self.matrix.pivot(equation) < SINGULAR);
            if let Some(place) = group.toggled.filter(|_| is_singular()) {
                self.is_unloaded[place] ^= true;
                (group.is_settled, has_failed) = (true, true);
            }
        }
        if has_failed {
            self.factor();
        }
        true
    }
}

/// Finds the part of some forces that does nothing, in time that is linear in the rows: ε·(W + ε)⁻¹ keeps W's null
/// space and damps all else (iterated Tikhonov).
#[derive(Clone, Default)]
pub(super) struct Filter {
    envelope: Envelope,
    cholesky: Cholesky,
    compliances: Vec<f64>,
    idle: Vec<f64>,
}

impl Filter {
    /// ε. The square root of the rounding balances the noise in the null space against what is let through.
    const COMPLIANCE: f64 = 1e-8;

    pub(super) fn factor(&mut self, factored: &Factored) {
        let (jacobian, binding) = (factored.jacobian(), factored.binding());
        self.compliances.clear();
        for island in jacobian.islands() {
            let places = &binding[self.compliances.len()..binding.partition_point(|&place| place < island.places.end)];
            self.compliances
                .extend(crate::constraint::softness(jacobian.weights(), places).map(|it| Self::COMPLIANCE * it));
        }
        self.envelope.restrict(jacobian.delassus().envelope(), binding);
        self.cholesky.reset((0..binding.len()).map(|row| self.envelope.columns(row).start));
        let spring = |i: usize, j: usize| if i == j { self.compliances[i] } else { 0.0 };
        self.cholesky.fill(|i, j| jacobian.delassus()[(binding[i], binding[j])] + spring(i, j));
        self.cholesky.factor(|_, pivot, _| pivot > 0.0);
    }

    /// Calls `take(place, force)` with what each dependent should take on, given the force at each place.
    pub(super) fn share(&mut self, factored: &Factored, forces: &[f64], mut take: impl FnMut(usize, f64)) {
        refill(&mut self.idle, factored.binding().iter().map(|&place| forces[place]));
        for _ in 0..3 {
            self.idle.iter_mut().zip(&self.compliances).for_each(|(force, compliance)| *force *= compliance);
            self.cholesky.solve(&mut self.idle);
        }
        let mut dependents = factored.dependents().iter().peekable();
        for (&place, force) in factored.binding().iter().zip(&self.idle) {
            if dependents.next_if_eq(&&place).is_some() {
                take(place, -force);
            }
        }
    }
}
