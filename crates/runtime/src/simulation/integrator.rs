//! One step of the smooth motion: its error control, and the event that ends it.

use std::ops::Range;

use dalembert_ode::{Burst, Counts, Foresight, StepError, Stepper, Tolerance, cheapest_order};
use dalembert_system::{Kernel, Layout, Method, SeriesCost};

use super::audit::Audit;
use super::control::ErrorControl;
use crate::dynamics::StepStart;
use crate::events::{Cause, Clearance, Dense, Hit, Lost, Scanner};
use crate::hybrid::Automaton;
use crate::linear::refill;
use crate::plant::Plant;
use crate::start::Settings;
use crate::state::State;

/// A defect of this many times the step's tolerance is no error of interpolation.
const LEAPT: f64 = 1e3;

/// A stage that comes this much nearer to a singular pose than the start of its step is mostly noise.
const NEAR_MISS: f64 = 0.03;

/// Rates below this share of those that count as rest are none.
const STILL: f64 = 1e-6;

/// A step shorter than this share of the time is little more than its rounding.
const COLLAPSED: f64 = 1e4 * f64::EPSILON;

/// The defect of the states is audited once in this many steps by a pair, and in each by a series outside a burst.
const AUDIT_INTERVAL: u64 = 4;

/// The steps in the bursts that follow one another. The first are short, while the sizes of the motion still grow.
const BURSTS: [u64; 4] = [0, 8, 64, 128];

/// Where a step may go.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub(super) limit: f64,
    /// The longest step, unless contacts hold everything fast. Guards are sampled over half of it at most.
    pub(super) longest: f64,
    /// Dense output is needed if the step ends after this.
    pub(super) dense_after: f64,
}

/// Why there is no step.
pub(super) enum Failure {
    Step(StepError),
    Guard(Lost),
}

#[derive(Clone)]
pub(super) struct Integrator {
    stepper: Stepper,
    scanner: Scanner,
    clearance: Clearance,
    control: ErrorControl,
    max_step: f64,
    /// The order of Taylor's method, if that serves while the motion is free.
    order: Option<usize>,
    /// How many steps in a row a burst could follow.
    bursts: usize,
    /// The length of the last step, before any event cut it short; and the rank of its rows.
    last: (f64, usize),
    /// The state at the start of the step in hand, while the plant is moved about within it.
    start: Vec<f64>,
    changes: Vec<f64>,
    /// Whether the model has states that change between events.
    has_flowing_states: bool,
    /// Whether this mode can depend on the time, once that has been asked.
    reads_time: Option<bool>,
}

impl Integrator {
    pub(super) fn new(state: &State, settings: &Settings) -> Self {
        let method = match settings.method {
            Method::Auto | Method::Stepping => dalembert_ode::Method::Auto,
            Method::Explicit => dalembert_ode::Method::Explicit,
            Method::Implicit => dalembert_ode::Method::Implicit,
        };
        let size = state.integrated().len();
        let control = ErrorControl::new(settings.tolerance, size);
        // The memory counts turns from step to step, and a series can take more than half a turn in its stride.
        let cost = state.system().series_cost().filter(|_| state.layout().memory == 0);
        let counts = cost.map(|SeriesCost { evaluation, terms, products }| [evaluation, terms, products]);
        let order = counts.and_then(|counts| cheapest_order(size, control.per_step(), counts));
        let mut stepper = Stepper::new(size, method);
        stepper.use_series(order);
        Self {
            stepper,
            order,
            bursts: 0,
            scanner: Scanner::new(state),
            clearance: Clearance::default(),
            control,
            max_step: settings.max_step,
            last: (0.0, 0),
            start: vec![0.0; size],
            changes: Vec::new(),
            has_flowing_states: state.description().states.iter().any(|state| !state.held),
            reads_time: None,
        }
    }

    /// The radii of spheres, or the longest step, may have changed.
    pub(super) fn take_constants(&mut self, state: &State, settings: &Settings) {
        (self.scanner, self.max_step) = (Scanner::new(state), settings.max_step);
    }

    /// Starts afresh after a transition.
    pub(super) fn restart(&mut self, automaton: &Automaton) {
        self.stepper.restart(automaton.time(), automaton.plant.state.integrated());
        // Steps that had collapsed, as they do before a jam, say nothing of the motion that follows.
        if self.last.0 < COLLAPSED * automaton.time().abs() {
            self.last.0 = 0.0;
        }
        (self.reads_time, self.bursts) = (None, 0);
        self.scanner.arm(&automaton.plant, automaton.clocks.sides(), automaton.passed());
    }

    /// Goes on from the end of the last step, as projection has left it.
    pub(super) fn go_on_from(&mut self, state: &State) {
        self.stepper.correct(state.integrated());
    }

    /// Steps far longer than the time between events waste the scan, and round the dense output.
    pub(super) fn expect_events(&mut self, spacing: f64) {
        self.stepper.limit_next((16.0 * spacing).max(0.5 * self.last.0));
    }

    pub(super) fn counts(&self) -> Counts {
        self.stepper.counts()
    }

    pub(super) fn is_implicit(&self) -> bool {
        self.stepper.is_implicit()
    }

    pub(super) fn scanner(&self) -> &Scanner {
        &self.scanner
    }

    /// The start and the end of the last step, before any event cut it short.
    pub(super) fn interval(&self) -> (f64, f64) {
        self.stepper.interval()
    }

    pub(super) fn dense<'a>(&'a self, plant: &'a mut Plant) -> Dense<'a> {
        Dense { plant, stepper: &self.stepper }
    }

    /// Adds the switches and events whose guards reach zero at `t` too.
    pub(super) fn add_simultaneous(&mut self, plant: &mut Plant, t: f64, causes: &mut Vec<Cause>) {
        self.scanner.add_simultaneous(&mut Dense { plant, stepper: &self.stepper }, t, causes);
    }

    /// Lets a burst of at most this many steps follow the last, if no guard needs watching.
    pub(super) fn offer_burst(&mut self, most: u64, bounds: Bounds) {
        let (steps, max_step) = (BURSTS[self.bursts.min(BURSTS.len() - 1)], self.max_step.min(bounds.longest));
        let is_calm =
            self.scanner.is_idle() && (steps == 0 || self.stepper.begin_burst(steps.min(most), bounds.limit, max_step));
        self.bursts = if is_calm { self.bursts + 1 } else { self.bursts.saturating_sub(1) };
    }

    #[inline]
    pub(super) fn burst(&self) -> Option<Burst> {
        self.stepper.burst()
    }

    #[inline]
    pub(super) fn burst_weights(&self) -> &[f64] {
        self.stepper.burst_weights()
    }

    /// See [`Stepper::catch_up`].
    #[inline]
    pub(super) fn catch_up(&mut self, burst: Burst, y: &[f64], has_dropped: bool) {
        self.stepper.catch_up(burst, y, has_dropped);
    }

    /// Takes the next step of the burst, unless that ends instead. Leaves the plant at the start of the step.
    pub(super) fn step_in_burst(&mut self, plant: &mut Plant, bounds: Bounds) -> bool {
        let is_taken = self.stepper.step_in_burst(plant, bounds.limit);
        if is_taken && self.stepper.interval().1 > bounds.dense_after {
            self.stepper.prepare_dense(plant);
        }
        is_taken
    }

    /// Whether vector lanes could take the next step, if the motion [is as derived](Plant::is_as_derived).
    pub(super) fn could_share(&self, needs_dense: bool) -> bool {
        self.stepper.expects_pair() || (self.burst().is_some() && !needs_dense)
    }

    /// The stages of the next step, which is to be of a motion that [is as derived](Plant::is_as_derived).
    pub(super) fn foresee(&mut self, bounds: Bounds) -> Option<Foresight<'_>> {
        self.stepper.foresee(bounds.limit, self.max_step.min(bounds.longest))
    }

    /// Takes a step, and finds its first event. Leaves the plant anywhere within it; after a failure, at its start.
    pub(super) fn step(
        &mut self,
        plant: &mut Plant,
        audit: &mut Audit,
        bounds: Bounds,
    ) -> Result<Option<Hit>, Failure> {
        let t = plant.state.time();
        self.start.copy_from_slice(plant.state.integrated());
        let expected = if self.last.0 > 0.0 { self.last.0 } else { 1e-3 * bounds.longest.min(self.max_step) };
        let start = plant.dynamics.begin_step(&plant.state, &mut plant.scales, expected);
        audit.note_energy_in_play(start.energy);
        self.clearance.begin(plant, start.rank > 0);
        if std::mem::replace(&mut self.last.1, start.rank) != start.rank {
            self.stepper.restart(t, &self.start);
        } else if start.slowest_slip.is_finite() {
            self.stepper.refresh();
        }
        let mut expected = expected;
        if self.last.0 == 0.0 {
            // No variable has a range yet, so their values must say how fast the motion is.
            self.control.begin_step(plant, &start, 0.0, audit.largest_energy());
            let (tolerance, room) =
                (Tolerance { origin: &[], ..self.control.tolerance() }, bounds.longest.min(self.max_step));
            expected = self.stepper.choose_first_step(plant, room, &tolerance);
            plant.state.move_to(t, &self.start);
        }
        self.control.begin_step(plant, &start, expected, audit.largest_energy());
        self.stepper.use_series(self.order.filter(|_| plant.is_as_derived()));
        let mut has_retried = false;
        loop {
            let outcome = self.attempt(plant, &start, bounds).map_err(Failure::Step);
            let outcome = outcome.and_then(|()| self.find_event(plant, audit, bounds));
            match outcome {
                Ok(Some(hit)) if self.has_leapt_to(plant, hit) => {}
                Ok(hit) => {
                    self.last.0 = self.stepper.interval().1 - t;
                    self.audit_states(plant, audit, hit);
                    return Ok(hit);
                }
                // Noise that has only just appeared can defeat every step.
                Err(Failure::Step(StepError::TooSmall)) if !std::mem::replace(&mut has_retried, true) => {
                    plant.state.move_to(t, &self.start);
                    self.control.suspect_noise();
                    self.control.begin_step(plant, &start, expected, audit.largest_energy());
                }
                Err(failure) => {
                    plant.state.move_to(t, &self.start);
                    return Err(failure);
                }
            }
            plant.state.move_to(t, &self.start);
        }
    }

    /// Takes a step that passes error control, has dense output where that is needed, and stays near the rows.
    fn attempt(&mut self, plant: &mut Plant, start: &StepStart, bounds: Bounds) -> Result<(), StepError> {
        let is_bound = !plant.mode().binding().is_empty();
        let max_step = self.max_step.min(if self.is_held_fast(plant, start) { f64::MAX } else { bounds.longest });
        let (rejected, mut near_misses) = (self.stepper.counts().rejected, 0);
        // In a stiff model the slips' accelerations are mostly noise.
        if !self.stepper.is_implicit() {
            self.stepper.cut_next(start.turning_step.max(COLLAPSED * self.stepper.interval().1.abs()));
        }
        for _ in 0..100 {
            self.stepper.step(&mut self.clearance.watch(plant), bounds.limit, max_step, &self.control.tolerance())?;
            if self.stepper.counts().rejected > rejected + 1 {
                self.control.suspect_noise();
            }
            let to = self.stepper.interval().1;
            let needs_dense = is_bound || to > bounds.dense_after || !self.scanner.is_idle() || self.is_audit_due();
            if needs_dense && !self.stepper.prepare_dense(&mut self.clearance.watch(plant)) {
                self.stepper.retry(0.3);
                continue;
            }
            if let Some(excess) =
                start.lag.map(|before| self.lag(plant) / (1.0 + before)).filter(|&excess| excess > 1.5)
            {
                plant.dynamics.shorten_lookahead((0.5 / excess).max(1e-6));
                self.stepper.retry(excess.powf(-0.25).max(0.2));
                self.stepper.refresh();
                continue;
            }
            if !is_bound {
                return Ok(());
            }
            // Error control may not see a stage that falls almost on a singular pose.
            if plant.dynamics.take_least_independence() < NEAR_MISS * start.independence && near_misses < 4 {
                near_misses += 1;
                self.stepper.retry(0.87);
                continue;
            }
            let excess = self.drift(plant);
            if excess <= 1.0 {
                if to < bounds.limit {
                    self.stepper.note_error(excess);
                }
                return Ok(());
            }
            self.stepper.retry((0.9 * excess.powf(-1.0 / 8.0)).clamp(0.2, 0.7));
        }
        Err(StepError::TooSmall)
    }

    /// What contact holds fast can be moved only through a guard.
    fn is_held_fast(&self, plant: &Plant, start: &StepStart) -> bool {
        let (rates, least) = (plant.state.rates(), STILL * plant.scales.decisive());
        let is_still = || rates.iter().zip(plant.scales.sizes().rates()).all(|(rate, size)| rate.abs() <= least * size);
        plant.mode().has_contact() && start.rank == rates.len() && !self.has_flowing_states && is_still()
    }

    /// The lag of the slips that look ahead, at the end of the step.
    fn lag(&self, plant: &mut Plant) -> f64 {
        self.dense(plant).move_to(self.stepper.interval().1);
        plant.dynamics.solve(&plant.state, &plant.scales).map_or(0.0, |motion| motion.lag())
    }

    /// How much further from zero the step takes the binding rows, in units of what is allowed. What its start
    /// already misses, as a redundant row may, is no fault of the step.
    fn drift(&mut self, plant: &mut Plant) -> f64 {
        let ((from, to), rates) = (self.stepper.interval(), plant.state.layout().rate_range());
        let ends = self.stepper.end_state()[rates.start - 1..rates.end - 1].iter().zip(&self.start[rates.start - 1..]);
        refill(&mut self.changes, ends.map(|(end, start)| end - start));
        let [missed, worst @ ..] = [0.0, 0.25, 0.75, 1.0, 0.5].map(|share| {
            self.dense(plant).move_to(from + share * (to - from));
            plant.state.normalise();
            plant.drift(&self.changes, to - from, true)
        });
        (worst.into_iter().fold(0.0, f64::max) - missed).max(0.0) / (1.0 + missed)
    }

    fn find_event(&mut self, plant: &mut Plant, audit: &mut Audit, bounds: Bounds) -> Result<Option<Hit>, Failure> {
        let hit = match self.scanner.is_idle() {
            true => None,
            false => {
                let sampling = self.sampling(plant, bounds);
                let mut dense = Dense { plant, stepper: &self.stepper };
                let note_gap = |plant: &Plant, contact, gap| audit.note_gap(&plant.state, &plant.scales, contact, gap);
                self.scanner.scan(&mut dense, sampling, note_gap).map_err(Failure::Guard)?
            }
        };
        if !plant.mode().binding().is_empty() {
            let (from, to) = self.stepper.interval();
            self.dense(plant).move_to((from + hit.map_or(to, |hit| hit.time)) / 2.0);
            plant.state.normalise();
            audit.note_rows(plant);
        }
        Ok(hit)
    }

    /// The longest stretch for the scan of the last step, and whether that step's stages vouch for the force margins.
    fn sampling(&mut self, plant: &Plant, bounds: Bounds) -> (f64, bool) {
        let ((from, to), stretch, is_clear) =
            (self.stepper.interval(), bounds.longest / 2.0, self.clearance.is_clear());
        // Only what is held fast takes a step beyond the longest, and then only time can change anything.
        let is_held_fast = to - from > bounds.longest;
        if to - from <= stretch || !(is_clear || is_held_fast) {
            (stretch, is_clear)
        } else if *self.reads_time.get_or_insert_with(|| reads_time(plant)) {
            // A pulse that the contacts take up is hidden from error control, and could fall between the stages.
            (stretch, false)
        } else {
            (if is_held_fast { to - from } else { stretch }, is_clear)
        }
    }

    /// Undoes the step if the motion has a feature at its event that fell between the stages, as the peak of friction
    /// before a quick stop can. Impacts are spared the cost, since nothing in the format peaks at a gap.
    fn has_leapt_to(&mut self, plant: &mut Plant, hit: Hit) -> bool {
        let (from, to) = self.stepper.interval();
        let is_resolved = to - from > 1e3 * f64::EPSILON * to.abs() && hit.time > from;
        let has_leapt = !matches!(hit.cause, Cause::Gap(_) | Cause::Margin(..))
            && is_resolved
            && self.stepper.defect(plant, hit.time) > LEAPT;
        if has_leapt {
            self.stepper.retry(((hit.time - from) / (to - from)).clamp(0.05, 0.7));
            self.scanner.look_afresh();
        }
        has_leapt
    }

    fn is_audit_due(&self) -> bool {
        let counts = self.stepper.counts();
        let is_turn = (counts.explicit_steps + counts.implicit_steps).is_multiple_of(AUDIT_INTERVAL);
        self.has_flowing_states && (is_turn || self.stepper.is_series())
    }

    /// States have no invariant, so their dense output is held against their equations, between the stages.
    fn audit_states(&mut self, plant: &mut Plant, audit: &mut Audit, hit: Option<Hit>) {
        if self.is_audit_due() {
            let (from, to) = self.stepper.interval();
            // A series errs most at its end.
            let t = from + if self.stepper.is_series() { 0.99 } else { 0.45 } * (hit.map_or(to, |hit| hit.time) - from);
            audit.note_defect(self.stepper.defect(plant, t) * self.control.per_step(), t);
        }
    }
}

/// Whether the equations of the mode, or any guard, can depend on the time.
fn reads_time(plant: &Plant) -> bool {
    let (system, activity) = (plant.state.system(), plant.state.activity());
    let (description, involved) = (&system.description, plant.mode().involved());
    let is_used = |rows: &Range<usize>| {
        let first = involved.get(involved.partition_point(|&row| row < rows.start));
        first.is_some_and(|row| rows.contains(row)) || !activity.pressed().is_empty() || plant.state.world().is_some()
    };
    let blocks = description.blocks.iter().enumerate().filter(|it| is_used(it.1)).map(|it| Kernel::Rows(it.0));
    [Kernel::Guards, Kernel::Poses, Kernel::Terms].into_iter().chain(blocks).any(|kernel| {
        system.dependence(kernel).inputs_of(0..description.outputs(kernel)).any(|input| input == Layout::TIME)
    })
}
