//! The third stage: the accelerations and forces of one mode at one state.

use dalembert_system::Bound;

use super::solver::Solver;
use crate::constraint::Factored;
use crate::equations::Terms;
use crate::linear::{length, pair, refill};
use crate::scales::Scales;
use crate::state::{Mode, State};

/// The forces of an island are rounded by this share of the largest.
const FORCE_ROUNDING: f64 = 1e-13;

/// Redundant rows may disagree by this many times the tolerance through the error of integration alone.
const DISAGREEMENT: f64 = 100.0;

#[derive(Clone, Copy)]
pub(crate) struct Motion<'a> {
    pub(crate) factored: Factored<'a>,
    pub(crate) mode: &'a Mode,
    pub(super) solver: &'a Solver,
}

impl<'a> Motion<'a> {
    pub(crate) fn accelerations(&self) -> &'a [f64] {
        &self.solver.accelerations
    }

    /// The force on each row that the model had when the mode began.
    pub(crate) fn forces(&self) -> &'a [f64] {
        &self.solver.forces
    }

    /// Writes `[q̇, a, ż, power]`.
    pub(super) fn write_derivative(&self, change: &mut [f64]) {
        let equations = self.factored.equations;
        self.solver.write_derivative(equations.terms, &equations.rows, self.mode.binding(), change);
    }

    /// The direction in which a friction slides, if it does.
    pub(crate) fn sliding_direction(&self, friction: usize) -> Option<[f64; 2]> {
        let slides = &self.solver.slides;
        slides.binary_search_by_key(&friction, |slide| slide.friction).ok().map(|index| slides[index].direction)
    }

    /// The largest lag of the slips that look ahead, in units of what is allowed.
    pub(crate) fn lag(&self) -> f64 {
        self.solver.slides.iter().map(|slide| slide.lag(&self.factored.equations.rows)).fold(0.0, f64::max)
    }

    /// The first row of each closed contact, then of each stuck friction: one for each margin but the last.
    pub(crate) fn held_rows(&self) -> impl Iterator<Item = usize> + use<'a> {
        let description = self.factored.equations.state.description();
        let normals = self.mode.closed().iter().map(|&contact| description.contacts[contact].row);
        normals.chain(self.mode.stuck().map(|friction| description.frictions[friction].rows.start))
    }

    /// Writes how far each closed contact is from pulling, then each stuck friction from slipping, if all share the
    /// load with the least norm. A redundant set may hold on with one of these below zero. One more follows, which is
    /// negative when redundant rows ask for motions that conflict.
    pub(crate) fn write_margins(&self, scales: &Scales, margins: &mut [f64]) {
        self.write_margins_of(&self.solver.shared, scales, margins);
    }

    /// The same for these scaled forces, by place.
    fn write_margins_of(&self, forces: &[f64], scales: &Scales, margins: &mut [f64]) {
        let (jacobian, equations) = (self.factored.jacobian(), self.factored.equations);
        let force = |row: usize| {
            let place = jacobian.place(row);
            forces[place] * jacobian.weights()[place]
        };
        write_margins((equations.state, equations.terms, self.mode), force, self.conflict(scales), margins);
    }

    /// The rows whose forces break their laws even after any unloading, ascending; all that are held, if redundant rows
    /// conflict.
    pub(crate) fn doubtful_rows(&self, scales: &Scales, margins: &mut Vec<f64>) -> Vec<usize> {
        margins.resize(self.held_rows().count() + 1, 0.0);
        self.write_margins_of(&self.solver.solution.forces, scales, margins);
        let conflicts = margins[margins.len() - 1] < 0.0;
        let mut rows: Vec<usize> =
            self.held_rows().zip(&*margins).filter(|it| conflicts || *it.1 < 0.0).map(|it| it.0).collect();
        rows.sort_unstable();
        rows
    }

    /// A mechanism at rest under load may have no energy but rounding, and one that is only kinematic has none at all.
    /// Its forces over a minute distance then stand in, and the inertia that its constraints lend it.
    pub(super) fn least_energy(&self, scales: &Scales) -> f64 {
        const MINUTE: f64 = 1e-6;
        let (equations, distances) = (self.factored.equations, scales.sizes().magnitudes());
        let applied = equations.terms.force().iter().zip(distances).map(|(force, distance)| (force * distance).abs());
        let of_rows =
            self.mode.involved().iter().map(|&row| self.forces()[row].abs() * equations.rows.spread(row, distances));
        let moving =
            equations.mass.diagonal().iter().zip(equations.state.rates()).map(|(inertia, rate)| inertia * rate * rate);
        MINUTE * applied.chain(of_rows).chain(moving).fold(0.0, f64::max)
    }

    /// The rounding of each margin.
    pub(super) fn write_margin_roundings(&self, scales: &Scales, by_place: &mut Vec<f64>, roundings: &mut Vec<f64>) {
        let (jacobian, rows) = (self.factored.jacobian(), self.factored.equations.rows);
        by_place.clear();
        for island in jacobian.islands() {
            let size = self.solver.in_play(island.places.clone());
            by_place.extend(island.places.clone().map(|_| FORCE_ROUNDING * size));
        }
        // Applied forces that cancel leave their rounding behind.
        let rounding = |row: usize| {
            let (place, applied) = (jacobian.place(row), FORCE_ROUNDING * scales.acceleration(&rows, row));
            (by_place[place] + applied * jacobian.weights()[place]) * jacobian.weights()[place]
        };
        refill(roundings, self.held_rows().map(rounding).chain([crate::linear::largest(by_place)]));
    }

    /// By how much a redundant row is made to accelerate, as when a drive starts to drag a stuck friction.
    fn conflict(&self, scales: &Scales) -> f64 {
        let (jacobian, equations) = (self.factored.jacobian(), self.factored.equations);
        let (mut dependents, mut worst) = (self.factored.dependents(), 0.0_f64);
        for island in jacobian.islands() {
            let own = dependents
                .split_off(..dependents.partition_point(|&place| place < island.places.end))
                .unwrap_or_default();
            let rows = &jacobian.rows()[island.places.clone()];
            if own.is_empty() || rows.iter().all(|&row| equations.state.topology().is_constraint(row)) {
                continue;
            }
            let allowed = DISAGREEMENT * scales.decisive() * self.solver.in_play(island.places.clone());
            for &place in own {
                let (row, weight) = (jacobian.rows()[place], jacobian.weights()[place]);
                let miss = (equations.rows.along(row, self.accelerations()) + equations.rows.bias(row)).abs() * weight;
                worst = worst.max(miss - allowed);
            }
        }
        worst
    }
}

/// See [`Motion::write_margins`].
pub(super) fn write_margins(
    (state, terms, mode): (&State, Terms, &Mode),
    force: impl Fn(usize) -> f64 + Copy,
    conflict: f64,
    margins: &mut [f64],
) {
    let (description, constants) = (state.description(), state.constants());
    let normals = mode.closed().iter().map(|&contact| force(description.contacts[contact].row));
    let frictions = mode.stuck().map(|friction| {
        let bound = match state.bound(friction) {
            Bound::Given => terms.static_friction(friction),
            Bound::Coulomb { contact, coefficient } => {
                constants[coefficient] * force(description.contacts[contact].row)
            }
        };
        bound - length(pair(description.frictions[friction].rows.clone(), force))
    });
    let all = normals.chain(frictions).chain([-conflict]);
    margins.iter_mut().zip(all).for_each(|(margin, value)| *margin = value);
}
