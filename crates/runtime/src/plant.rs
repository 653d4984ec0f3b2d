//! A model at one state and in one mode, with the room to work out its motion.

use dalembert_ode::{Pattern, Problem};
use dalembert_system::{Description, Diagnostic, Kernel, Layout};

use crate::constraint::{Workspace, project};
use crate::contact::{ContactSpace, Halt, Selection, select_mode, stop_brief_slips};
use crate::dynamics::{Dynamics, Sparsity};
use crate::linear::{dot, refill, zero};
use crate::redistribution::Redistribution;
use crate::scales::Scales;
use crate::sliding::{Field, Sliding};
use crate::spring_jumps::SpringJumps;
use crate::state::{FrictionMode, Mode, State};

/// Its parts hold no results: each stage is had from a call that borrows the state.
#[derive(Clone)]
pub(crate) struct Plant {
    pub(crate) state: State,
    pub(crate) scales: Scales,
    pub(crate) dynamics: Dynamics,
    pub(crate) workspace: Workspace,
    pub(crate) sliding: Box<Sliding>,
    pub(crate) spring_jumps: SpringJumps,
    /// The force on each row when a contact problem last had it, as a first guess for the next.
    guesses: Vec<f64>,
    /// The same for the forces that are only shown, so that the motion does not depend on when they are.
    shown: Vec<f64>,
    sparsity: Box<Sparsity>,
    /// Whether the last solve was at the stepper's point of linearisation; and a direction of the inputs and the constants.
    is_linearized: bool,
    direction: (Vec<f64>, Vec<f64>),
    scratch: Vec<f64>,
}

impl Plant {
    /// At the start as it is written, with only the constraints at work.
    pub(crate) fn new(state: State, tolerance: f64, duration: f64) -> Self {
        let (workspace, scales) = (Workspace::new(state.description()), Scales::new(&state, tolerance, duration));
        Self {
            dynamics: Dynamics::new(&state, workspace.evaluator.clone()),
            guesses: vec![0.0; state.description().rows.len()],
            shown: vec![0.0; state.description().rows.len()],
            sparsity: Box::default(),
            sliding: Box::default(),
            spring_jumps: SpringJumps::default(),
            is_linearized: false,
            direction: Default::default(),
            scratch: Vec::new(),
            state,
            scales,
            workspace,
        }
    }

    pub(crate) fn description(&self) -> &Description {
        self.state.description()
    }

    pub(crate) fn mode(&self) -> &Mode {
        self.dynamics.mode()
    }

    pub(crate) fn set_mode(&mut self, mode: Mode) {
        self.make_room();
        self.dynamics.mode().involved().iter().for_each(|&row| self.state.forces_mut()[row] = 0.0);
        mode.involved().iter().for_each(|&row| self.shown[row] = self.guesses[row]);
        self.dynamics.set_mode(&self.state, mode);
    }

    /// Takes up an earlier state, and the mode that it had.
    pub(crate) fn go_back_to(&mut self, state: State, mode: Mode) {
        self.set_mode(Mode::open(state.description()));
        if state.description().rows.len() < self.description().rows.len() {
            // The rows that come next may be other ones than those for which there is room.
            self.workspace = Workspace::new(state.description());
            (self.dynamics, self.sparsity) = (Dynamics::new(&state, self.workspace.evaluator.clone()), Box::default());
        }
        self.state = state;
        self.set_mode(mode);
    }

    /// For the rows of contact points that have been found.
    fn make_room(&mut self) {
        let count = self.state.description().rows.len();
        [&mut self.guesses, &mut self.shown].into_iter().for_each(|forces| forces.resize(count, 0.0));
    }

    /// By row, the forces for which the mode has just been selected.
    pub(crate) fn selected_forces(&self) -> &[f64] {
        &self.guesses
    }

    /// Makes the mode begin with the forces for which it has just been selected.
    pub(crate) fn keep_selected_forces(&mut self) {
        self.dynamics.prestress(&self.state, &self.scales, &self.guesses);
    }

    /// Whether the model has a contact, or a friction that can stick, for the exact method to look after.
    pub(crate) fn has_contacts(&self) -> bool {
        let (state, description) = (&self.state, self.description());
        let has_none =
            description.contacts.is_empty() && description.frictions.is_empty() && description.collisions.is_empty();
        !has_none && !state.is_stepped()
    }

    /// Meets the mode's rows in position and in speed, and returns the work that this does.
    pub(crate) fn project(&mut self) -> Result<f64, Diagnostic> {
        project(&mut self.workspace, &mut self.state, &self.scales, self.dynamics.mode())
            .map_err(|it| it.explain(&self.state))
    }

    /// How far the binding rows are from zero, in units of what a step of this length is allowed, in which the rates
    /// change by `changes`. With `pivots_only`, redundant rows are left out: what they miss besides is no drift, but
    /// a conflict.
    pub(crate) fn drift(&mut self, changes: &[f64], step: f64, pivots_only: bool) -> f64 {
        let (rows, mode, dependents) = self.dynamics.rows_and_dependents(&self.state);
        let (topology, mut worst) = (self.state.topology(), 0.0_f64);
        for element in mode.binding().chunk_by(|&a, &b| topology.element_of(a) == topology.element_of(b)) {
            // One row of an element may be nothing but the rounding of the others.
            let allowed = element.iter().map(|&row| self.scales.drift(&rows, row, changes, step));
            let [value, speed] =
                allowed.fold([f64::MIN_POSITIVE; 2], |most, it| [most[0].max(it[0]), most[1].max(it[1])]);
            for &row in element.iter().filter(|row| !pivots_only || dependents.binary_search(row).is_err()) {
                worst = worst.max(rows.value(row).abs() / value).max(rows.speed(row).abs() / speed);
            }
        }
        worst
    }

    /// The switching surfaces that hold the motion, and the equations that they combine.
    pub(crate) fn sliding_in_field(&mut self) -> (&mut Sliding, Field<'_>) {
        (&mut self.sliding, Field { state: &mut self.state, dynamics: &mut self.dynamics, scales: &self.scales })
    }

    /// Finds the weights of the surfaces' sides at this state, so that every solve gives their combination.
    #[inline]
    pub(crate) fn weigh_sides(&mut self) {
        if self.sliding.is_active() {
            let (sliding, mut field) = self.sliding_in_field();
            sliding.solve(&mut field);
        }
    }

    /// Brings the memory up to date.
    pub(crate) fn remember(&mut self) {
        self.state.remember(Kernel::Remember, &mut self.scratch);
    }

    /// Whether the motion is that of [`Kernel::Derivative`], with nothing added.
    #[inline]
    pub(crate) fn is_as_derived(&self) -> bool {
        self.dynamics.is_free(&self.state) && !self.sliding.is_active() && self.state.is_as_derived(Kernel::Derivative)
    }

    /// Writes `[q̇, a, ż, power]`; NaN where the equations have no solution.
    #[inline]
    pub(crate) fn write_derivative(&mut self, change: &mut [f64]) {
        if self.sliding.is_active() {
            let (sliding, mut field) = self.sliding_in_field();
            return change.copy_from_slice(sliding.solve(&mut field));
        }
        self.dynamics.derivative(&self.state, &self.scales, change);
    }

    /// How fast each input changes along the motion.
    pub(crate) fn motion_direction(&mut self) -> Vec<f64> {
        let mut direction = vec![0.0; self.state.inputs().len()];
        direction[Layout::TIME] = 1.0;
        self.write_derivative(&mut direction[self.state.layout().integrated_range()]);
        // Guards of positions alone keep their slopes even where the accelerations have no value.
        direction.iter_mut().filter(|entry| !entry.is_finite()).for_each(|entry| *entry = 0.0);
        direction
    }

    /// How fast each guard changes along the motion.
    pub(crate) fn guard_rates(&mut self) -> Vec<f64> {
        let direction = self.motion_direction();
        self.state.tangent(Kernel::Guards, &direction)
    }

    /// Fills in the accelerations and the forces among the inputs, if the equations have a solution. Where the forces
    /// of least norm would pull or leave a cone, allowed ones stand in their place.
    pub(crate) fn complete(&mut self) {
        if self.state.is_stepped() {
            return;
        }
        self.weigh_sides();
        let layout = self.state.layout();
        if self.dynamics.is_free(&self.state) {
            self.scratch.resize(layout.integrated_range().len(), 0.0);
            self.state.evaluate_into(Kernel::Derivative, &mut self.scratch);
            let accelerations = &self.scratch[layout.positions..][..layout.rates];
            return self.state.inputs_mut()[layout.acceleration_range()].copy_from_slice(accelerations);
        }
        let Ok(motion) = self.dynamics.solve(&self.state, &self.scales) else { return };
        let doubts = Redistribution::new(motion, &self.scales, &mut self.workspace.factorization, &mut self.scratch);
        refill(&mut self.scratch, motion.accelerations().iter().copied());
        self.scratch.extend_from_slice(motion.forces());
        if let Some(doubts) = doubts {
            doubts.allow(&mut self.scratch[layout.rates..], &mut self.shown);
        }
        let (accelerations, forces) = self.scratch.split_at(layout.rates);
        self.state.inputs_mut()[layout.acceleration_range()].copy_from_slice(accelerations);
        self.state.forces_mut()[..forces.len()].copy_from_slice(forces);
    }

    /// Fills in the forces, if an event reads any.
    #[inline]
    pub(crate) fn complete_for_events(&mut self) {
        if self.description().events_read_forces {
            self.complete();
        }
    }

    /// Whether no sharing of the load lets the mode go on.
    pub(crate) fn is_mode_broken(&mut self) -> bool {
        self.weigh_sides();
        let Ok(motion) = self.dynamics.solve(&self.state, &self.scales) else { return true };
        Redistribution::new(motion, &self.scales, &mut self.workspace.factorization, &mut self.scratch)
            .is_some_and(|doubts| doubts.breaks(&mut self.guesses))
    }

    /// The sliding frictions that are as good as at rest, and would stick. A slip that turns as it dies away can creep
    /// up on zero without ever passing it.
    pub(crate) fn stopped_slips(&mut self) -> Vec<usize> {
        let mut slow = self.dynamics.fading_slips(&self.state);
        if !slow.is_empty()
            && let Ok(selection) = self.select_mode(self.mode().closed().to_vec().as_slice(), &[])
        {
            slow.retain(|&friction| {
                selection.blocked.is_some() || selection.mode.friction(friction) == FrictionMode::Stick
            });
        }
        slow
    }

    /// The mode that the contacts which are `touching` would take. `stopping` are frictions whose slip was found to end.
    pub(crate) fn select_mode(&mut self, touching: &[usize], stopping: &[usize]) -> Result<Selection, Diagnostic> {
        self.make_room();
        let (state, given) = (&self.state, self.state.topology().given_frictions());
        let rows = ContactSpace::rows_for(state, touching, given);
        let equations = self.workspace.evaluator.at(state, &rows).map_err(|it| it.explain(state))?;
        let space = ContactSpace::new(equations, &mut self.workspace.factorization, &self.scales, touching, given);
        // A slip that has turned as it passed near to rest has not stopped.
        let has_stopped = |&friction: &usize| match self.dynamics.mode().friction(friction) {
            FrictionMode::Slip([x, y]) => {
                dot(&equations.rows.slip(friction), &[-y, x]).abs() <= 2.0 * self.scales.rest(&equations.rows, friction)
            }
            _ => true,
        };
        let stopped = Vec::from_iter(stopping.iter().copied().filter(has_stopped));
        Ok(select_mode(&space, &self.scales, &stopped, &mut self.guesses))
    }

    /// The jump that ends the brief slips of the contacts which are `touching`, in the islands of these rows, ascending.
    pub(crate) fn stop_brief_slips(&mut self, touching: &[usize], jammed: &[usize]) -> Option<Halt> {
        self.make_room();
        let (state, given) = (&self.state, self.state.topology().given_frictions());
        let equations = self.workspace.evaluator.at(state, &ContactSpace::rows_for(state, touching, given)).ok()?;
        let space = ContactSpace::new(equations, &mut self.workspace.factorization, &self.scales, touching, given);
        stop_brief_slips(&space, &self.scales, |row| jammed.binary_search(&row).is_ok(), &mut self.guesses)
    }

    /// Lets the scales take in the applied forces, where the model has its terms.
    pub(crate) fn observe_forces(&mut self) -> Result<(), Diagnostic> {
        if self.description().outputs(Kernel::Terms) > 0 {
            let equations = self.workspace.evaluator.at(&self.state, self.state.topology().constraint_rows());
            self.scales.observe_equations(&equations.map_err(|it| it.explain(&self.state))?);
        }
        Ok(())
    }
}

impl Problem for Plant {
    #[inline]
    fn derivative(&mut self, t: f64, y: &[f64], dy: &mut [f64]) {
        self.state.move_to(t, y);
        self.is_linearized = false;
        self.write_derivative(dy);
    }

    #[inline]
    fn taylor_step(&mut self, t: f64, y: &[f64], control: &[f64], outputs: &mut [f64]) {
        self.state.move_to(t, y);
        self.is_linearized = false;
        self.state.system().taylor_step(self.state.inputs(), self.state.constants(), control, outputs);
    }

    fn linearize(&mut self, t: f64, y: &[f64]) {
        self.state.move_to(t, y);
        self.weigh_sides();
        self.is_linearized =
            !self.dynamics.is_free(&self.state) && self.dynamics.solve(&self.state, &self.scales).is_ok();
        zero(&mut self.direction.0, self.state.direction_size());
        zero(&mut self.direction.1, self.state.constants().len());
    }

    fn jacobian_product(&mut self, along: &[f64], product: &mut [f64]) {
        let (direction, constants) = &mut self.direction;
        direction[self.state.layout().integrated_range()].copy_from_slice(along);
        self.dynamics.tangent((&self.state, &self.scales, self.is_linearized), direction, constants, product);
        if self.sliding.is_active() {
            let (sliding, mut field) = self.sliding_in_field();
            sliding.correct_slopes(&mut field, product);
        }
    }

    fn pattern(&mut self) -> Option<&Pattern> {
        // The weights of the sides couple what no kernel does.
        (!self.sliding.is_active()).then(|| self.sparsity.pattern(&self.state, self.dynamics.mode().involved()))
    }
}
