//! A run: steps between events, and transitions at them.

mod audit;
mod control;
mod differentiated;
mod ensemble;
mod exchange;
mod failure;
mod flow;
mod integrator;
mod lanes;
mod measuring;
mod placing;
mod poles;
mod progress;
mod rows;
mod run;
mod saved;

use std::sync::Arc;

use dalembert_system::{Diagnostic, Kernel, Method, Role, Start, System};

pub use audit::Statistics;
pub(crate) use differentiated::Differentiated;
pub(crate) use ensemble::{Ending, Ensemble};
pub use exchange::{Exchange, Transition};
pub use flow::Stop;
pub(crate) use placing::placed;
pub use saved::SavedState;

use crate::constraint::{Mobility, Workspace};
use crate::equilibrium::{self, Stability};
use crate::hybrid::{Automaton, Topic, leave_zeros, slack};
use crate::linearization::{self, Linearization, Ports};
use crate::measure::Measure;
use crate::observer::Observer;
use crate::phrases::number;
use crate::plant::Plant;
use crate::scales::LEAST_STEPS;
use crate::sensitivity::Sensitivity;
use crate::start::{self, Parameters, Settings, Setup, Targets};
use crate::state::State;
use crate::stepping::{self, Stepper};
use audit::Audit;
use integrator::{Bounds, Integrator};
use measuring::Measuring;
use poles::PoleWatch;
use progress::Progress;
use rows::RowClock;
use run::Run;

/// A log gives the time of a tick to a few digits, and so perhaps just before it: by this share of it at most, and by
/// the second of the run.
const AS_LOGGED: (f64, f64) = (1e-4, 1e-6);

/// One run of a model. Between calls it stands at one time, with its accelerations and forces solved.
#[derive(Clone)]
pub struct Simulation {
    automaton: Automaton,
    parameters: Parameters,
    settings: Settings,
    integrator: Box<Integrator>,
    /// It takes the integrator's place, with `method: stepping`.
    stepper: Option<Box<Stepper>>,
    audit: Audit,
    progress: Progress,
    poles: PoleWatch,
    measuring: Measuring,
    /// Only in a run that is [`Differentiated`].
    sensitivity: Option<Box<Sensitivity>>,
    columns: Vec<f64>,
}

impl Simulation {
    /// Checks the constants and assembles the start. The errors are all faults of the input.
    pub fn new(system: Arc<System>, setup: &Setup) -> Result<Self, Vec<Diagnostic>> {
        if setup.start.unwrap_or(system.description.settings.start) == Start::Equilibrium {
            let mut simulation = Self::settled(system, setup)?.map_err(|error| vec![error])?;
            simulation.add_warnings(equilibrium::warn_if_unstable(&simulation.automaton.plant));
            simulation.begin_stepping(setup)?;
            return Ok(simulation);
        }
        let (mut simulation, targets) = Self::assembled(system, setup)?;
        simulation.begin(setup)?;
        let lost = targets.lost(&mut simulation.automaton.plant, false);
        simulation.add_warnings(lost);
        simulation.begin_stepping(setup)?;
        Ok(simulation)
    }

    /// Starts at the rest pose nearest the start, whatever the model's `start`.
    /// The outer error is a fault of the input; the inner says that no rest pose was found.
    pub fn at_rest(system: Arc<System>, setup: &Setup) -> Result<Result<Self, Diagnostic>, Vec<Diagnostic>> {
        let method = setup.method.unwrap_or(system.description.settings.method);
        stepping::check_differentiable(method, "the analysis of a rest pose").map_err(|error| vec![error])?;
        Self::settled(system, setup)
    }

    fn settled(system: Arc<System>, setup: &Setup) -> Result<Result<Self, Diagnostic>, Vec<Diagnostic>> {
        let is_start = setup.start.unwrap_or(system.description.settings.start) == Start::Equilibrium;
        let (mut simulation, mut targets) = Self::assembled(system, setup)?;
        let Self { automaton: Automaton { plant, .. }, parameters, .. } = &mut simulation;
        if is_start {
            start::meet_targets_at_rest(plant, parameters, &mut targets, setup);
        }
        match equilibrium::settle(plant) {
            Ok(warnings) => simulation.add_warnings(warnings),
            Err(error) => return Ok(Err(error)),
        }
        let balanced = simulation.accelerations();
        simulation.begin(setup)?;
        let plant = &mut simulation.automaton.plant;
        let mut warnings = if is_start { targets.lost(plant, true) } else { Vec::new() };
        warnings.extend(equilibrium::warn_if_moving(plant, &balanced));
        simulation.add_warnings(warnings);
        Ok(Ok(simulation))
    }

    /// Goes on from a key frame, with its parameters. What `setup` sets is changed at that instant.
    pub fn resume(system: Arc<System>, setup: &Setup, saved: &SavedState) -> Result<Self, Vec<Diagnostic>> {
        let parameters = saved.parameters_for(&system.description)?;
        let mut simulation = Self::unplaced(system.clone(), setup, &parameters, saved.time())?;
        simulation.take_constants(setup, saved.time())?;
        // The state is placed under the parameters that it was saved with, so that a change in them is booked as work.
        let (automaton, mut as_saved) = (&mut simulation.automaton, Parameters::new(&system));
        let constants = automaton.plant.state.constants().to_vec();
        parameters.iter().for_each(|&(index, value)| as_saved.set(index, value));
        automaton.plant.state.set_constants(as_saved.constants(&system));
        if simulation.settings.method == Method::Stepping {
            automaton.plant.state.set_stepped();
        }
        let stuck = saved.place(automaton)?;
        automaton.reset(&|| "resuming from this state".to_owned(), |state| {
            state.set_constants(constants);
            setup.inputs.iter().for_each(|&(input, value)| state.inputs_mut()[input] = value);
        })?;
        automaton.clocks.arm(&mut automaton.plant);
        saved.recall_sides(automaton)?;
        automaton.enter(&stuck, false)?;
        if automaton.plant.state.is_stepped() {
            simulation.settings.step = simulation.settings.step.or(saved.step.filter(|&step| step > 0.0));
            simulation.take_stepper(&saved.off);
        }
        simulation.audit.begin(&simulation.automaton.plant);
        Ok(simulation)
    }

    /// A simulation with its constants and settings, at the start as it is written. Its rows begin at time `from`.
    fn unplaced(
        system: Arc<System>,
        setup: &Setup,
        saved: &[(usize, f64)],
        from: f64,
    ) -> Result<Self, Vec<Diagnostic>> {
        let (description, mut parameters) = (&system.description, Parameters::new(&system));
        for &(index, value) in saved.iter().chain(&setup.parameters) {
            start::check_parameter(&system, index)?;
            parameters.set(index, value);
        }
        setup.inputs.iter().try_for_each(|&(input, value)| start::check_input(&system, input, value))?;
        let constants = parameters.constants(&system);
        let settings = match (start::check(&system, &constants), Settings::new(description, &constants, setup, from)) {
            (Ok(_), Ok(settings)) => settings,
            (checks, settings) => return Err(checks.err().into_iter().chain(settings.err()).flatten().collect()),
        };
        let mut state = State::new(system.clone(), constants);
        if settings.method == Method::Stepping {
            stepping::check(description)?;
            // A rest pose, and targets on the forces, are found with the exact laws.
            if setup.start.unwrap_or(description.settings.start) != Start::Equilibrium && description.targets.is_empty()
            {
                state.set_stepped();
            }
        }
        start::place_as_written(&mut state, setup);
        crate::state::branches::take_first(&mut state);
        Ok(Self::around(Plant::new(state, settings.tolerance, settings.span), parameters, settings))
    }

    /// One that has done nothing yet.
    fn around(plant: Plant, parameters: Parameters, settings: Settings) -> Self {
        let description = &plant.state.system().clone().description;
        Self {
            integrator: Box::new(Integrator::new(&plant.state, &settings)),
            stepper: None,
            poles: PoleWatch::new(&plant.state),
            automaton: Automaton::new(plant, settings.duration, settings.max_events),
            audit: Audit::new(description),
            progress: Progress::new(description),
            measuring: Measuring::default(),
            sensitivity: None,
            columns: vec![0.0; description.columns.len()],
            parameters,
            settings,
        }
    }

    /// A simulation whose state meets the constraints and targets, but has no mode yet.
    fn assembled(system: Arc<System>, setup: &Setup) -> Result<(Self, Targets), Vec<Diagnostic>> {
        let mut simulation = Self::unplaced(system, setup, &[], 0.0)?;
        let (targets, warnings) = start::assemble(&mut simulation.automaton.plant, &mut simulation.parameters, setup)?;
        simulation.add_warnings(warnings);
        Ok((simulation, targets))
    }

    /// Readies an assembled simulation to run.
    fn begin(&mut self, setup: &Setup) -> Result<(), Vec<Diagnostic>> {
        self.take_constants(setup, 0.0)?;
        let Automaton { plant, clocks, .. } = &mut self.automaton;
        plant.scales.start_from(&plant.state, None);
        leave_zeros(plant);
        clocks.arm(plant);
        self.automaton.enter(&[], true)?;
        self.arm_on_forces();
        self.audit.begin(&self.automaton.plant);
        Ok(())
    }

    /// Hands a simulation that is ready to run over to the stepper, if that is its method.
    fn begin_stepping(&mut self, setup: &Setup) -> Result<(), Vec<Diagnostic>> {
        if self.settings.method != Method::Stepping {
            return Ok(());
        } else if !self.state().is_stepped() {
            // The exact laws have left a mode, and contact points.
            let mut state = State::new(self.system().clone(), self.constants().to_vec());
            let placed = ..state.layout().channel_range().start;
            state.inputs_mut()[placed].copy_from_slice(&self.inputs()[placed]);
            state.set_stepped();
            self.automaton.plant = Plant::new(state, self.settings.tolerance, self.settings.span);
            self.begin(setup)?;
        }
        self.take_stepper(&[]);
        self.arm_on_forces();
        self.audit.begin(&self.automaton.plant);
        Ok(())
    }

    /// A force does not cross anything by taking its first value.
    fn arm_on_forces(&mut self) {
        let Automaton { plant, clocks, .. } = &mut self.automaton;
        plant.description().events_read_forces.then(|| clocks.arm(plant));
    }

    /// See [`Stepper::new`].
    fn take_stepper(&mut self, off: &[String]) {
        let Settings { step, span, max_step, .. } = self.settings;
        self.stepper = Some(Box::new(Stepper::new(&mut self.automaton.plant, step, [span, max_step], off)));
        self.add_warnings(stepping::events_on_gaps(self.state()));
    }

    /// Checks the constants that the start has ended with, since it may have solved for parameters.
    fn take_constants(&mut self, setup: &Setup, from: f64) -> Result<(), Vec<Diagnostic>> {
        let state = &self.automaton.plant.state;
        let warnings = start::check(state.system(), state.constants())?;
        if state.description().parameters.iter().any(|parameter| parameter.guessed) {
            self.settings = Settings::new(state.description(), state.constants(), setup, from)?;
            self.integrator.take_constants(state, &self.settings);
        }
        self.add_warnings(warnings);
        Ok(())
    }

    /// Runs to the duration, with a row at the start, at each multiple of the sample time, and at the end, however
    /// it ends. After a failure it stands at the last time that it reached.
    pub fn run(&mut self, observer: &mut dyn Observer) -> Result<Stop, Diagnostic> {
        let rows = RowClock::new(self.time(), self.settings.duration, self.settings.sample);
        Run::new(self, observer, rows).with_rows()
    }

    /// Ends as [`Self::run`] does, but with no rows.
    pub(crate) fn run_without_rows(&mut self, observer: &mut dyn Observer) -> Result<Stop, Diagnostic> {
        let mut run = Run::new(self, observer, RowClock::silent());
        let flow = run.go_to_the_end();
        run.stand(flow)
    }

    /// Goes on to time `until`, with no rows. A tick that falls on `until` is left for the next call.
    pub fn advance(&mut self, until: f64, observer: &mut dyn Observer) -> Result<Stop, Diagnostic> {
        if !until.is_finite() || until < self.time() - slack(until) {
            let message = format!("cannot go on to t = {} from t = {}", number(until), number(self.time()));
            return Err(Diagnostic::error(message).remedy("give a later, finite time"));
        }
        let mut run = Run::new(self, observer, RowClock::silent());
        let flow = run.go(until);
        run.stand(flow)
    }

    /// Goes on to time `until`, and stands as a row of [`Self::run`] would show it: after all that happens at
    /// that instant, or at the end of the run only after its switches.
    pub(crate) fn advance_to_row(&mut self, until: f64, observer: &mut dyn Observer) -> Result<Stop, Diagnostic> {
        let mut until = until.max(self.time());
        let mut stop = self.advance(until, observer)?;
        let tick = self.automaton.clocks.next();
        if stop == Stop::Reached
            && (0.0..=(AS_LOGGED.0 * until).min(AS_LOGGED.1 * self.settings.duration)).contains(&(tick - until))
        {
            until = tick;
            stop = self.advance(until, observer)?;
        }
        if stop != Stop::Reached {
            return Ok(stop);
        }
        let is_last = (until - self.settings.duration).abs() <= slack(until);
        let mut run = Run::new(self, observer, RowClock::silent());
        let flow = if is_last { run.throw_last_switches() } else { run.finish_instant() };
        run.stand(flow)
    }

    /// Counts the steps and the events towards their usual limits from now on, for a simulation that has no end.
    pub fn renew_limits(&mut self) {
        self.settings.max_steps = self.steps() + start::MOST_STEPS;
        self.settings.max_events = self.automaton.journal.log.count + start::MOST_EVENTS;
    }

    /// Changes a parameter from now on; those defined from it follow. The change in energy is booked as work.
    pub fn set_parameter(&mut self, index: usize, value: f64) -> Result<(), Vec<Diagnostic>> {
        let (system, mut parameters) = (self.system().clone(), self.parameters.clone());
        start::check_parameter(&system, index)?;
        parameters.set(index, value);
        let constants = parameters.constants(&system);
        start::check(&system, &constants)?;
        self.automaton.change(&system.description.parameters[index].name, |state| state.set_constants(constants))?;
        self.parameters = parameters;
        self.integrator.take_constants(&self.automaton.plant.state, &self.settings);
        self.automaton.clocks.schedule(&self.automaton.plant.state);
        self.stepper.iter_mut().for_each(|stepper| stepper.look_ahead(&mut self.automaton.plant, true));
        Ok(())
    }

    /// Changes a position, a rate or a state, by its index among the inputs. The change in energy is booked as work.
    pub fn set_input(&mut self, input: usize, value: f64) -> Result<(), Vec<Diagnostic>> {
        let system = self.system().clone();
        start::check_input(&system, input, value)?;
        self.automaton.change(&system.description.columns[input].name, |state| state.inputs_mut()[input] = value)?;
        self.stepper.iter_mut().for_each(|stepper| stepper.look_ahead(&mut self.automaton.plant, true));
        Ok(())
    }

    /// The linear model about the present state. Any reasons for doubt are added to the warnings.
    pub fn linearize(&mut self, ports: &Ports) -> Result<Linearization, Diagnostic> {
        self.check_differentiable("a linear model")?;
        let inputs = ports.parameters.iter().map(|&index| Ok((index, self.parameters.slopes(self.system(), index)?)));
        let inputs = inputs.collect::<Result<_, Diagnostic>>()?;
        let (linear, doubts) = linearization::linearize(&self.automaton.plant, inputs, &ports.columns)?;
        self.add_warnings(doubts.warnings.into_iter().chain(doubts.unloaded));
        Ok(linear)
    }

    /// Whether a parameter moves a frame, a constraint or a closed contact, at the present state.
    pub fn is_placed_by(&self, parameter: usize) -> bool {
        let slopes = self.parameters.slopes(self.system(), parameter);
        slopes.is_ok_and(|slopes| linearization::places_anything(&self.automaton.plant, &slopes))
    }

    /// The present state in a variant of the model, which has these parameters besides.
    pub fn twin(&self, system: Arc<System>, added: &[(&str, f64)]) -> Result<Self, Vec<Diagnostic>> {
        let Settings { tolerance, method, duration, .. } = self.settings;
        let duration = Some(duration.max(2.0 * self.time()));
        let setup = Setup { tolerance: Some(tolerance), method: Some(method), duration, ..Setup::default() };
        let saved = self.save().adopted_by(&system.description, added);
        Self::resume(system, &setup, &saved)
    }

    /// Refuses an input that a linear model cannot vary.
    pub fn check_ports(&self, ports: &Ports) -> Result<(), Diagnostic> {
        self.check_differentiable("a linear model")?;
        ports.parameters.iter().try_for_each(|&parameter| self.check_variable(parameter))
    }

    /// Refuses `what`, which needs derivatives, if the method gives none.
    pub fn check_differentiable(&self, what: &str) -> Result<(), Diagnostic> {
        stepping::check_differentiable(self.settings.method, what)
    }

    /// Refuses a parameter that no derivative can be taken by.
    pub(crate) fn check_variable(&self, parameter: usize) -> Result<(), Diagnostic> {
        self.parameters.slopes(self.system(), parameter).map(|_| ())
    }

    /// Of a simulation that stands at rest. Where the linear model does not hold, the warnings say so.
    pub fn stability(&mut self) -> Result<Stability, Diagnostic> {
        let (stability, warnings) = equilibrium::stability(&self.automaton.plant)?;
        self.add_warnings(warnings);
        Ok(stability)
    }

    /// The degrees of freedom and the redundant constraints, at the present pose.
    pub fn mobility(&self) -> Result<Mobility, Diagnostic> {
        let Plant { state, scales, .. } = &self.automaton.plant;
        let rows = state.topology().constraint_rows();
        if rows.is_empty() {
            return Ok(Mobility { degrees_of_freedom: state.layout().rates, ..Mobility::default() });
        }
        let mut workspace = Workspace::new(state.description());
        Ok(Mobility::of(&workspace.factor(state, scales, rows).map_err(|it| it.explain(state))?))
    }

    /// A key frame of the present instant.
    pub fn save(&self) -> SavedState {
        let mut saved = SavedState::of(&self.automaton, &self.parameters);
        if let Some(stepper) = &self.stepper {
            (saved.step, saved.off) = (Some(stepper.step_length()), stepper.off(self.state()));
        }
        saved
    }

    /// Measures these columns from now on, in place of any others.
    pub fn measure(&mut self, chosen: &[usize]) {
        self.measuring = Measuring::new(&self.automaton, &self.settings, chosen);
    }

    /// Measures the model's outputs from now on.
    pub fn measure_outputs(&mut self) {
        let columns = &self.system().description.columns;
        self.measure(&Vec::from_iter((0..columns.len()).filter(|&index| columns[index].role == Role::Output)));
    }

    /// Of the columns that are being measured, in their order, up to the present.
    pub fn measures(&self) -> Vec<Measure> {
        self.measuring.measures(self.state())
    }

    pub(crate) fn state(&self) -> &State {
        &self.automaton.plant.state
    }

    /// To work things out on. It must be left at the state at which it stands.
    pub(crate) fn plant(&mut self) -> &mut Plant {
        &mut self.automaton.plant
    }

    pub(crate) fn parameters(&self) -> &Parameters {
        &self.parameters
    }

    /// The model.
    pub fn system(&self) -> &Arc<System> {
        self.state().system()
    }

    /// The time at which it stands.
    pub fn time(&self) -> f64 {
        self.state().time()
    }

    /// The time at which [`Self::run`] ends.
    pub fn duration(&self) -> f64 {
        self.settings.duration
    }

    /// The time between rows.
    pub fn sample(&self) -> f64 {
        self.settings.sample
    }

    /// The accuracy asked for.
    pub fn tolerance(&self) -> f64 {
        self.settings.tolerance
    }

    /// The kernels' constants, which start with the parameters.
    pub fn constants(&self) -> &[f64] {
        self.state().constants()
    }

    /// The kernels' inputs, with the accelerations and forces.
    pub fn inputs(&self) -> &[f64] {
        self.state().inputs()
    }

    /// Every column; an error names the first that has no finite value.
    pub fn columns(&self) -> Result<Vec<f64>, Diagnostic> {
        let columns = self.state().evaluate(Kernel::Outputs);
        rows::check_finite(self.state(), &columns)?;
        Ok(columns)
    }

    /// One for each rate.
    pub fn accelerations(&self) -> Vec<f64> {
        self.inputs()[self.state().layout().acceleration_range()].to_vec()
    }

    /// The time derivative of the positions, the rates, the states and the work. Where there is none, the error says why.
    pub fn derivative(&mut self) -> Result<Vec<f64>, Diagnostic> {
        let mut derivative = vec![0.0; self.state().integrated().len()];
        exchange::write_derivative(&mut self.automaton.plant, &mut derivative).map(|()| derivative)
    }

    /// None for a large model that was derived without it.
    pub fn mass_matrix(&self) -> Option<Vec<Vec<f64>>> {
        self.state().mass_matrix()
    }

    /// The counts and the audit so far.
    pub fn statistics(&self) -> Statistics {
        let (counts, Automaton { journal, zeno, .. }) = (self.integrator.counts(), &self.automaton);
        let used =
            [("explicit", counts.explicit_steps), ("implicit", counts.implicit_steps), ("time-stepping", zeno.steps())];
        let methods: Vec<&str> = used.iter().filter(|(_, steps)| *steps > 0).map(|(name, _)| *name).collect();
        let idle = if self.integrator.is_implicit() { "implicit" } else { "explicit" };
        let exact = Statistics {
            steps: self.steps(),
            evaluations: counts.evaluations + zeno.steps(),
            impacts: journal.log.impacts,
            events: journal.log.count,
            fallbacks: journal.warnings.fallbacks(),
            method: if methods.is_empty() { idle.to_owned() } else { methods.join("+") },
            ..self.audit.statistics()
        };
        let Some(stepper) = &self.stepper else { return exact };
        let min_gap = exact.min_gap.into_iter().chain(stepper.least_gap()).reduce(f64::min);
        Statistics { evaluations: stepper.counts().1, min_gap, method: "stepping".to_owned(), ..exact }
    }

    /// Where the next step on the way to `until` may go. Dense output is needed from the time of the next `sample` on.
    fn bounds(&self, until: f64, sample: f64) -> Bounds {
        let Self { automaton, settings, .. } = self;
        let next = automaton.journal.settling().iter().fold(automaton.clocks.next(), |next, &(_, t)| next.min(t));
        let is_watched = !self.measuring.is_idle() || self.sensitivity.is_some();
        Bounds {
            limit: if next < until - slack(until) { next } else { until },
            longest: (settings.span + (until - settings.duration).max(0.0)) / LEAST_STEPS,
            dense_after: if is_watched { self.time() } else { sample },
        }
    }

    fn steps(&self) -> u64 {
        let counts = self.integrator.counts();
        let fixed = self.stepper.as_ref().map_or(0, |stepper| stepper.counts().0);
        counts.explicit_steps + counts.implicit_steps + self.automaton.zeno.steps() + fixed
    }

    /// Those of the model, of its start, and of the run so far.
    pub fn warnings(&self) -> &[Diagnostic] {
        self.automaton.journal.warnings.list()
    }

    /// Adds those of these warnings that are not there already.
    pub fn add_warnings(&mut self, warnings: impl IntoIterator<Item = Diagnostic>) {
        self.automaton.journal.warnings.extend(warnings);
    }

    fn update_warnings(&mut self) {
        let Automaton { plant, journal, .. } = &mut self.automaton;
        journal.warnings.tell_of_fallbacks(plant.description());
        let jumps = plant.spring_jumps.warning(plant.description(), self.audit.largest_energy());
        journal.warnings.set(Topic::SpringJumps, jumps);
        match &self.stepper {
            Some(stepper) => stepper.warn(&plant.state, journal, self.audit.energy_error()),
            None => self.audit.warn(plant.description(), self.settings.tolerance, journal),
        }
    }
}
