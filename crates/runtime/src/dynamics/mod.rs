//! The equations of motion in one mode: a smooth function of time and state.

mod motion;
mod response;
mod sharing;
mod slides;
mod solver;
mod sparsity;
mod tangent;

use dalembert_system::Kernel;

pub(crate) use motion::Motion;
pub(crate) use sparsity::Sparsity;

use crate::constraint::{Compiled, Factorization, INDEPENDENT, Pivoting, WEAK};
use crate::equations::{Evaluator, NoInertia, Rows};
use crate::linear::{length, refill};
use crate::scales::Scales;
use crate::state::{Mode, State};
use slides::Slide;
use solver::Solver;
use tangent::Tangent;

/// A mode, and room to solve its equations.
#[derive(Clone)]
pub(crate) struct Dynamics {
    mode: Mode,
    has_free_solution: bool,
    evaluator: Box<Evaluator>,
    factorization: Box<Factorization>,
    solver: Box<Solver>,
    compiled: Compiled,
    /// Whether the last solve was by that, and so has left no [`Motion`].
    was_compiled: bool,
    tangent: Option<Box<Tangent>>,
    /// The least independence of the pivots since it was last asked for.
    least_independence: f64,
    margin_roundings: Vec<f64>,
    geometry: Option<Box<Factorization>>,
    pivot_rows: Vec<usize>,
    dependent_rows: Vec<usize>,
    scratch: Vec<f64>,
}

/// How a step begins.
#[derive(Clone, Copy)]
pub(crate) struct StepStart {
    /// How near the pose is to one at which the binding rows lose rank; 1 if it is far.
    pub(crate) regularity: f64,
    pub(crate) independence: f64,
    pub(crate) rank: usize,
    /// The largest lag of the slips that look ahead, in units of what is allowed; none if none does.
    pub(crate) lag: Option<f64>,
    /// The slowest slip that can turn, in units of the slip that counts as rest.
    pub(crate) slowest_slip: f64,
    /// The longest step that does not run into the sharp turn of a slip that is stopping.
    pub(crate) turning_step: f64,
    /// An energy that is in play even if the model has none, or stands still.
    pub(crate) energy: f64,
}

impl Dynamics {
    /// With only the constraints at work.
    pub(crate) fn new(state: &State, evaluator: Box<Evaluator>) -> Self {
        let description = state.description();
        let mut solver = Box::<Solver>::default();
        solver.forces.resize(description.rows.len(), 0.0);
        Self {
            mode: Mode::open(description),
            has_free_solution: description.outputs(Kernel::Derivative) > 0,
            evaluator,
            factorization: Box::default(),
            solver,
            compiled: Compiled::default(),
            was_compiled: false,
            tangent: None,
            least_independence: 1.0,
            margin_roundings: Vec::new(),
            geometry: None,
            pivot_rows: Vec::new(),
            dependent_rows: Vec::new(),
            scratch: Vec::new(),
        }
    }

    pub(crate) fn mode(&self) -> &Mode {
        &self.mode
    }

    pub(crate) fn set_mode(&mut self, state: &State, mode: Mode) {
        self.solver.forces.resize(state.description().rows.len(), 0.0);
        self.mode.involved().iter().for_each(|&row| self.solver.forces[row] = 0.0);
        refill(&mut self.solver.slides, mode.sliding().map(|(friction, guide)| Slide::new(state, friction, guide)));
        self.mode = mode;
        self.solver.prestress.clear();
        self.factorization.forget_pivots();
        self.compiled.stand_down();
    }

    /// Makes redundant rows share their load about these forces, by row, if the sharing of least norm breaks a law.
    /// Where a contact slides the sharing affects the motion, which must be the one for which the mode was chosen.
    pub(crate) fn prestress(&mut self, state: &State, scales: &Scales, forces: &[f64]) {
        if self.has_sliding_contact() && self.solve_with(state, scales, Pivoting::Kept, true).is_ok() {
            let mut margins = std::mem::take(&mut self.scratch);
            let motion = self.latest(state);
            if !(motion.factored.dependents().is_empty() || motion.doubtful_rows(scales, &mut margins).is_empty()) {
                self.solver.prestress.extend_from_slice(forces);
            }
            self.scratch = margins;
        }
    }

    /// Whether the generated solve gives the motion, with no row to heed.
    pub(crate) fn is_free(&self, state: &State) -> bool {
        self.has_free_solution
            && self.mode.involved().is_empty()
            && !state.blend().is_structural()
            && state.activity().pressed().is_empty()
    }

    /// Whether some binding rows were redundant at the start of the step.
    pub(crate) fn is_redundant(&self) -> bool {
        !self.dependent_rows.is_empty()
    }

    /// Whether a contact slides, so that its normal force acts on the motion.
    pub(crate) fn has_sliding_contact(&self) -> bool {
        self.solver.slides.iter().any(|slide| slide.pressed_by.is_some())
    }

    /// The rows at work, alone.
    pub(crate) fn rows<'a>(&'a mut self, state: &'a State) -> (Rows<'a>, &'a Mode) {
        (self.evaluator.rows_at(state, self.mode.involved()), &self.mode)
    }

    /// The same, with those that were redundant at the start of the step, ascending.
    pub(crate) fn rows_and_dependents<'a>(&'a mut self, state: &'a State) -> (Rows<'a>, &'a Mode, &'a [usize]) {
        (self.evaluator.rows_at(state, self.mode.involved()), &self.mode, &self.dependent_rows)
    }

    fn solve_with(
        &mut self,
        state: &State,
        scales: &Scales,
        pivoting: Pivoting,
        shares: bool,
    ) -> Result<(), NoInertia> {
        self.was_compiled = false;
        let equations = self.evaluator.at(state, self.mode.involved())?;
        let factored =
            self.factorization.factor(equations, scales, self.mode.involved(), self.mode.binding(), pivoting);
        self.least_independence = self.least_independence.min(factored.independence());
        self.solver.solve(&factored, scales, shares);
        Ok(())
    }

    /// The last solve, which must have been at this state.
    pub(crate) fn latest<'a>(&'a self, state: &'a State) -> Motion<'a> {
        Motion {
            factored: self.factorization.latest(self.evaluator.latest(state)),
            mode: &self.mode,
            solver: &self.solver,
        }
    }

    /// Writes the [margins](Motion::write_margins) of the last solve or derivative, which must have been at this state.
    pub(crate) fn write_latest_margins(&self, state: &State, scales: &Scales, margins: &mut [f64]) {
        if !self.was_compiled {
            return self.latest(state).write_margins(scales, margins);
        }
        let terms = self.evaluator.latest(state).terms;
        motion::write_margins((state, terms, &self.mode), |row| self.solver.forces[row], 0.0, margins);
    }

    /// The accelerations and forces. The model must have [`Kernel::Terms`], as one that is not free does.
    pub(crate) fn solve<'a>(&'a mut self, state: &'a State, scales: &Scales) -> Result<Motion<'a>, NoInertia> {
        self.solve_with(state, scales, Pivoting::Kept, true)?;
        Ok(self.latest(state))
    }

    /// Writes `[q̇, a, ż, power]`; NaN where the equations have no solution.
    #[inline]
    pub(crate) fn derivative(&mut self, state: &State, scales: &Scales, change: &mut [f64]) {
        if self.is_free(state) {
            state.evaluate_into(Kernel::Derivative, change);
        } else {
            self.derivative_with_rows(state, scales, change);
        }
    }

    fn derivative_with_rows(&mut self, state: &State, scales: &Scales, change: &mut [f64]) {
        if self.compiled.is_ready() {
            let (terms, rows) = self.evaluator.unfactored(state, self.mode.involved());
            if let Some(solved) = self.compiled.solve((terms, rows), Some(terms.force()), |row| -rows.bias(row)) {
                solved.write_motion(&mut self.solver.accelerations);
                solved.forces().for_each(|(row, force)| self.solver.forces[row] = force);
                (self.was_compiled, self.least_independence) = (true, self.least_independence.min(solved.independence));
                return self.solver.write_derivative(terms, &rows, self.mode.binding(), change);
            }
        }
        match self.solve_with(state, scales, Pivoting::Kept, false) {
            Ok(()) => self.latest(state).write_derivative(change),
            Err(_) => change.fill(f64::NAN),
        }
    }

    /// Writes the derivative of `[q̇, a, ż, power]` along a direction of the inputs and one of the constants, and fills
    /// in the direction's own accelerations and forces, with those of contact points. It reuses the factorisations of
    /// the last solve, if `is_solved` says that that was at this very state.
    pub(crate) fn tangent(
        &mut self,
        (state, scales, is_solved): (&State, &Scales, bool),
        direction: &mut Vec<f64>,
        constants: &[f64],
        changes: &mut [f64],
    ) {
        let layout = state.layout();
        direction.resize(state.direction_size(), 0.0);
        if self.is_free(state) {
            state.tangent_into(Kernel::Derivative, direction, constants, changes);
            return direction[layout.acceleration_range()]
                .copy_from_slice(&changes[layout.positions..][..layout.rates]);
        } else if !is_solved && self.solve_with(state, scales, Pivoting::Kept, true).is_err() {
            return changes.fill(f64::NAN);
        }
        let factored = self.factorization.latest(self.evaluator.latest(state));
        let tangent = self.tangent.get_or_insert_with(|| Box::new(Tangent::new(state.description())));
        tangent.along((&factored, &self.mode, &mut self.solver), direction, constants, changes);
    }

    /// The jump in the rates that changes each binding row's speed by `change(row)`, with the friction that its impulses
    /// raise at sliding contacts. The last solve must have been at this state.
    pub(crate) fn jump_for(&mut self, state: &State, change: impl Fn(usize) -> f64) -> &[f64] {
        let factored = self.factorization.latest(self.evaluator.latest(state));
        self.solver.jump_for(&factored, change);
        &self.solver.solution.rates
    }

    /// Readies a step of about this length: chooses the pivots, and how each slip finds its direction.
    pub(crate) fn begin_step(&mut self, state: &State, scales: &mut Scales, step: f64) -> StepStart {
        let mut start = StepStart {
            regularity: 1.0,
            independence: 1.0,
            rank: 0,
            lag: None,
            slowest_slip: f64::INFINITY,
            turning_step: f64::INFINITY,
            energy: 0.0,
        };
        self.compiled.stand_down();
        if self.is_free(state) {
            return start;
        }
        // An angle of many turns is rounded more coarsely, which widens the zone in which a weak row is only noise.
        for least in [INDEPENDENT, INDEPENDENT * scales.sizes().coarseness().sqrt()] {
            // A failure here is met again, and reported, by the step.
            if self.solve_with(state, scales, Pivoting::Anew(least), self.mode.has_contact()).is_err() {
                return start;
            }
            start.regularity = self.regularity(state, scales);
            if start.regularity >= INDEPENDENT * scales.sizes().coarseness().sqrt() {
                break;
            }
        }
        let factored = self.factorization.latest(self.evaluator.latest(state));
        (start.independence, start.rank, self.least_independence) =
            (factored.independence(), factored.pivots().len(), 1.0);
        refill(&mut self.dependent_rows, factored.dependents().iter().map(|&place| factored.jacobian().rows()[place]));
        self.dependent_rows.sort_unstable();
        scales.observe_equations(&factored.equations);
        let count = self.solver.slides.len();
        if count == 0 {
            self.compiled.follow(&factored);
        }
        for index in 0..count {
            let outset = self.solver.outset(&factored, scales, &self.solver.slides[index]);
            let slide = &mut self.solver.slides[index];
            slide.begin_step(state.time(), step, &outset);
            if slide.lookahead().is_some() {
                start.lag = Some(start.lag.unwrap_or(0.0).max(slide.lag(&factored.equations.rows)));
            }
            if slide.rows.len() > 1 {
                start.slowest_slip = start.slowest_slip.min(length(outset.slip) / outset.rest);
                start.turning_step = start.turning_step.min(slide.longest_step(&outset));
            } else if count > 1 {
                // After an impact the slips of a chain stop one by one, and a long step would be wasted on each.
                start.turning_step = start.turning_step.min(slide.step_past_stop(&outset));
            }
        }
        self.mode.turn_slips(self.solver.slides.iter().map(|slide| slide.direction));
        let motion = Motion { factored, mode: &self.mode, solver: &self.solver };
        start.energy = motion.least_energy(scales);
        if self.mode.has_contact() {
            motion.write_margin_roundings(scales, &mut self.scratch, &mut self.margin_roundings);
        }
        start
    }

    fn regularity(&mut self, state: &State, scales: &Scales) -> f64 {
        let factored = self.factorization.latest(self.evaluator.latest(state));
        let geometry = self.geometry.get_or_insert_default();
        if factored.independence() > WEAK {
            return 1.0;
        }
        // Very unequal masses make whitened rows look dependent too, so ask the rows themselves.
        refill(&mut self.pivot_rows, factored.pivots().iter().map(|&place| factored.jacobian().rows()[place]));
        self.pivot_rows.sort_unstable();
        match geometry.geometric_independence(&factored.equations, scales, &self.pivot_rows) {
            plain if plain > WEAK => 1.0,
            plain => plain.max(factored.independence()),
        }
    }

    /// How near to a singular pose any evaluation has come, since the step began or this was last called.
    pub(crate) fn take_least_independence(&mut self) -> f64 {
        std::mem::replace(&mut self.least_independence, 1.0)
    }

    /// Makes each slip that can turn, and is not at rest, obey Coulomb's law exactly, as a linear model needs.
    pub(crate) fn follow_slips(&mut self, state: &State, scales: &Scales) {
        let rows = self.evaluator.rows_at(state, self.mode.involved());
        for slide in self.solver.slides.iter_mut().filter(|slide| slide.rows.len() > 1) {
            let slip = rows.slip(slide.friction);
            (length(slip) > scales.rest(&rows, slide.friction)).then(|| slide.follow_slip(slip));
        }
    }

    /// Makes the slips that look ahead look less far, by this factor.
    pub(crate) fn shorten_lookahead(&mut self, factor: f64) {
        self.solver.slides.iter_mut().for_each(|slide| slide.shorten_lookahead(factor));
    }

    /// As of the start of the step: the slip that counts as rest for the sliding friction with this index.
    pub(crate) fn rest_slip(&self, slide: usize) -> f64 {
        self.solver.slides[slide].rest
    }

    /// As of the start of the step: the rounding of one of [`Motion::write_margins`].
    pub(crate) fn margin_rounding(&self, margin: usize) -> f64 {
        self.margin_roundings.get(margin).copied().unwrap_or(0.0)
    }

    /// The sliding frictions that were not gaining speed, and are now as good as at rest.
    pub(crate) fn fading_slips(&mut self, state: &State) -> Vec<usize> {
        let rows = self.evaluator.rows_at(state, self.mode.involved());
        let is_slow = |slide: &&Slide| slide.is_fading() && length(rows.slip(slide.friction)) <= slide.rest;
        self.solver.slides.iter().filter(is_slow).map(|slide| slide.friction).collect()
    }
}
