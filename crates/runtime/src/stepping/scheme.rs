//! One step of Moreau's midpoint scheme:
//!
//! ```text
//! q½ = q + v·h/2        M(q½)·(v⁺ − v) = h·f(q½, (v + v⁺)/2) + G(q½)ᵀ·P        q⁺ = q½ + v⁺·h/2
//! ```

use dalembert_system::{Diagnostic, Kernel};

use super::chunks::Chunks;
use super::derived::Derived;
use super::forces::{Forces, PASSES, has_mass_matrix};
use super::gates::Gates;
use super::points::Points;
use super::rest::Rest;
use super::sites::{Owner, Sites, Span, Tally, hunt_crossley};
use super::solver::{Chunk, Miss, Solver};
use super::switches;
use crate::constraint::project_positions;
use crate::hybrid::{Push, variable};
use crate::linear::{add_scaled, dot, refill, zero};
use crate::phrases::{UNDEFINED, number};
use crate::plant::Plant;
use crate::state::{Guards, State};

/// How often a step is taken again because it has reached contacts that took no part in it.
const ATTEMPTS: usize = 8;

/// A step shorter than this share of a full one, and of the last, says little of the forces, which stay as they were.
const SLIVER: f64 = 0.01;

/// What is asked of a step.
#[derive(Clone, Copy)]
pub(super) struct Request {
    pub(super) end: f64,
    /// The length of a full step.
    pub(super) regular: f64,
    /// The least gap so far.
    pub(super) least_gap: f64,
    /// Whether the switches and lookups that may need a jump in the rates simply follow their guards.
    pub(super) follows_all: bool,
}

/// What a step has done.
#[derive(Clone, Copy, Default)]
pub(super) struct Outcome {
    pub(super) tally: Tally,
    /// The solver's error, and the distance by which that lets a site stray, for its size; with that site's owner.
    pub(super) miss: Option<(f64, f64, Owner)>,
    pub(super) least_gap: f64,
    /// The kinetic energy that the applied forces would give from rest.
    pub(super) energy: f64,
    /// Whether the forces or the states change too fast for a step of this length. It has then not been taken.
    pub(super) is_too_long: bool,
}

#[derive(Clone)]
pub(super) struct Scheme {
    pub(super) gates: Gates,
    derived: Derived,
    pub(super) points: Points,
    rest: Rest,
    sites: Sites,
    solver: Solver,
    chunks: Chunks,
    forces: Forces,
    /// The inputs at the start of the step, up to the channels; and the guards at its start, middle and end.
    start: Vec<f64>,
    guards: [Vec<f64>; 3],
    last_length: f64,
    /// The change in the rates, the shift that has ended overlaps, and the work.
    change: Vec<f64>,
    separation: Vec<f64>,
    work: [f64; 2],
    /// The energy in compliant contacts, at the start of the step and at the present state.
    stored: [f64; 2],
    /// The same inputs and that energy at the end of the step, while the plant is within it.
    end: (Vec<f64>, f64),
    rows: Vec<usize>,
    shift: Vec<f64>,
    whitened: Vec<Chunk>,
    pub(super) evaluations: u64,
}

impl Scheme {
    pub(super) fn new(state: &State) -> Self {
        let (description, zeros) = (state.description(), vec![0.0; state.layout().rates]);
        Self {
            gates: Gates::new(description),
            derived: Derived::new(description),
            points: Points::default(),
            rest: Rest::default(),
            sites: Sites::default(),
            solver: Solver::default(),
            chunks: Chunks::default(),
            forces: Forces::default(),
            start: Vec::new(),
            guards: [(); 3].map(|()| vec![0.0; description.outputs(Kernel::Guards)]),
            last_length: 0.0,
            change: zeros.clone(),
            separation: zeros.clone(),
            work: [0.0; 2],
            stored: [0.0; 2],
            end: Default::default(),
            rows: Vec::new(),
            shift: zeros,
            whitened: Vec::new(),
            evaluations: 0,
        }
    }

    /// The guards at the start of the step, and at its end.
    pub(super) fn guards(&self) -> [&[f64]; 2] {
        [&self.guards[0], &self.guards[2]]
    }

    /// The inputs at the start of the step, up to the channels.
    pub(super) fn start(&self) -> &[f64] {
        &self.start
    }

    /// Turns contacts on and off at the end of a step, or at a state that `has_jumped` since.
    pub(super) fn follow_gates(&mut self, Plant { state, scales, .. }: &Plant, has_jumped: bool) {
        if has_jumped {
            self.points.disturb();
            self.rest.disturb();
            state.evaluate_into(Kernel::Guards, &mut self.guards[2]);
        }
        self.gates.update(state, scales, &self.guards[2]);
    }

    /// Makes the present state, which has the last guards, the start of the steps that follow.
    pub(super) fn begin(&mut self, state: &State) {
        self.last_length = self.start.first().map_or(0.0, |start| state.time() - start);
        refill(&mut self.start, state.inputs()[..state.layout().channel_range().start].iter().copied());
        self.guards.swap(0, 2);
        self.stored[0] = self.stored[1];
        self.derived.begin(state.description());
        self.points.begin();
    }

    pub(super) fn go_back(&mut self, state: &mut State) {
        state.inputs_mut()[..self.start.len()].copy_from_slice(&self.start);
        self.stored[1] = self.stored[0];
        state.set_stored_energy(self.stored[0]);
    }

    /// Takes a step from the start, in place of any other since.
    pub(super) fn take(&mut self, plant: &mut Plant, request: Request) -> Result<Outcome, Diagnostic> {
        let length = request.end - self.start[0];
        let span = Span { length, ahead: (length + request.regular) / 2.0 };
        if self.rest.is_reached(&plant.state) {
            self.stay(&mut plant.state, request.end);
            return Ok(Outcome { least_gap: request.least_gap, ..Outcome::default() });
        }
        for attempt in 1.. {
            self.go_back(&mut plant.state);
            self.go_to_middle(plant, span, request.follows_all)?;
            self.pose_problem(plant, span)?;
            let mut outcome = Outcome { least_gap: request.least_gap, ..self.solve(plant, span) };
            if outcome.is_too_long {
                return Ok(outcome);
            }
            let mut is_lacking = self.points.have_outrun(&self.sites, span) | self.derived.has_turned_back(&self.sites);
            if length >= SLIVER * request.regular.min(self.last_length) {
                self.show_forces(&mut plant.state, span);
                is_lacking |= self.points.turn_spokes(&plant.state);
            }
            if is_lacking && attempt < ATTEMPTS {
                continue;
            }
            self.points.check_depths(&plant.state, &self.sites, span)?;
            outcome.tally = self.sites.tally(span);
            self.go_to_end(plant, span, request, &outcome.tally)?;
            let ([_, middle, end], is_off) = (&self.guards, self.gates.contacts_off());
            is_lacking = self.derived.missed(&plant.state, [middle, end], span, is_off, &mut outcome.least_gap);
            if !is_lacking || attempt == ATTEMPTS {
                self.points.note_gaps(&plant.state, &self.sites, &mut outcome.least_gap);
                return self.check_finite(plant, request.regular).map(|()| outcome);
            }
        }
        unreachable!("the last attempt returns")
    }

    /// A step in which nothing moves, and the forces stay as they are.
    fn stay(&mut self, state: &mut State, end: f64) {
        self.go_back(state);
        let accelerations = state.layout().acceleration_range();
        state.inputs_mut()[accelerations].fill(0.0);
        state.set_time(end);
        refill(&mut self.change, state.rates().iter().map(|rate| -rate));
        self.separation.fill(0.0);
        self.work = [0.0; 2];
        self.set_rates(state, 1.0);
        let [start, _, end] = &mut self.guards;
        end.copy_from_slice(start);
    }

    /// Takes note of the step that has been kept.
    pub(super) fn keep(&mut self, Plant { state, workspace, spring_jumps, .. }: &mut Plant) {
        self.points.note_jumps(state, &self.gates, spring_jumps);
        match self.sites.kinematics.is_empty() {
            true => self.rest.disturb(),
            false => self.rest.note(state, workspace.evaluator.mass(), &self.chunks, &self.sites.problem.free),
        }
    }

    /// After a failure, the plant is at the start of the step.
    fn check_finite(&mut self, plant: &mut Plant, step: f64) -> Result<(), Diagnostic> {
        let Some(index) = plant.state.integrated().iter().position(|value| !value.is_finite()) else { return Ok(()) };
        self.go_back(&mut plant.state);
        let (name, place) = variable(plant.description(), index);
        let remedy = format!("if the motion blows up, give a `step` well below {}; or {UNDEFINED}", number(step));
        Err(Diagnostic::error(format!("the next step leaves `{name}` with no finite value")).at(place).remedy(remedy))
    }

    /// Where contacts have pushed in the last step.
    pub(super) fn pushes<'a>(&'a self, state: &'a State) -> impl Iterator<Item = Push> {
        self.derived.pushing(state.description()).map(Push::Contact).chain(self.points.pushes(state))
    }

    fn go_to_middle(&mut self, plant: &mut Plant, span: Span, follows_all: bool) -> Result<(), Diagnostic> {
        let Plant { state, scales, workspace, dynamics, .. } = plant;
        refill(&mut self.shift, state.rates().iter().map(|rate| span.length / 2.0 * rate));
        state.displace(&self.shift);
        state.set_time(self.start[0] + span.length / 2.0);
        // Off the constraints, redundant rows would seem independent, and lock the mechanism.
        let mode = dynamics.mode();
        if !mode.positional().is_empty() {
            project_positions(workspace, state, scales, mode.positional(), mode.binding())
                .map_err(|it| it.explain(state))?;
        }
        switches::follow(state, &mut self.guards[1], follows_all);
        Ok(())
    }

    fn pose_problem(
        &mut self,
        Plant { state, scales, workspace, .. }: &mut Plant,
        span: Span,
    ) -> Result<(), Diagnostic> {
        let Self { derived, points, sites, chunks, forces, gates, .. } = self;
        sites.clear();
        zero(&mut forces.lent, state.layout().rates);
        if !has_mass_matrix(state) {
            forces.evaluate(state);
            chunks.whiten(None, forces.impulse(state, span.length), &mut sites.problem.free);
            return Ok(());
        }
        derived.select(state, scales, [&self.guards[0], &self.guards[1]], span, gates.contacts_off());
        self.rows.clear();
        derived.list_rows(state, &mut self.rows);
        points.list_rows(state, &mut self.rows);
        let at = workspace.evaluator.at(state, &self.rows).map_err(|it| it.explain(state))?;
        if !state.topology().constraint_rows().is_empty() {
            scales.observe_equations(&at);
        }
        refill(&mut forces.terms, at.terms.derivative().iter().copied());
        at.mass.add_augmentation(&at.rows, |row| -2.0 * at.rows.speed(row), &mut forces.lent);
        chunks.follow(state.description(), at.mass);
        chunks.whiten(Some(at.mass), forces.impulse(state, span.length), &mut sites.problem.free);
        derived.add_sites(&at, scales, chunks, sites, span);
        points.add_sites((&at, scales, gates), chunks, sites, span)
    }

    /// Finds the change in the rates and the states, and leaves both at their middle.
    fn solve(&mut self, Plant { state, scales, workspace, .. }: &mut Plant, span: Span) -> Outcome {
        let Self { sites, solver, chunks, forces, .. } = self;
        let layout = state.layout();
        let (mass, problem) = (has_mass_matrix(state).then(|| workspace.evaluator.mass()), &mut sites.problem);
        let mut miss = Miss::default();
        for pass in 1..=PASSES {
            forces.adopt(state, span.length);
            miss = if pass == 1 { solver.solve(problem) } else { solver.solve_again(problem) };
            chunks.unwhiten(mass, &problem.motion, &mut self.change);
            let moving = layout.rate_range().start..layout.work();
            let changes = self.change.iter().chain(&forces.state_changes).zip(&self.start[moving.clone()]);
            state.inputs_mut()[moving]
                .iter_mut()
                .zip(changes)
                .for_each(|(it, (change, start))| *it = start + change / 2.0);
            forces.evaluate(state);
            self.evaluations += 1 + u64::from(pass == 1);
            chunks.whiten(mass, forces.impulse(state, span.length), &mut self.whitened);
            if forces.compare(
                pass,
                (state, scales, mass),
                [&problem.free, &self.whitened, &problem.motion],
                span.length,
            ) || pass == PASSES
            {
                break;
            }
            std::mem::swap(&mut problem.free, &mut self.whitened);
        }
        let strayed = |site: usize| miss.error * problem.sites[site].scale * span.length / sites.kinematics[site].size;
        Outcome {
            miss: (miss.error > 0.0).then(|| (miss.error, strayed(miss.site), sites.kinematics[miss.site].owner)),
            energy: mass.map_or(0.0, |_| dot(problem.free.as_flattened(), problem.free.as_flattened()) / 2.0),
            is_too_long: forces.are_diverging(),
            ..Outcome::default()
        }
    }

    fn show_forces(&mut self, state: &mut State, span: Span) {
        let range = state.layout().acceleration_range();
        state.inputs_mut()[range].iter_mut().zip(&self.change).for_each(|(it, change)| *it = change / span.length);
        self.derived.take_forces(state, &self.sites, span);
        self.points.take_forces(state, &self.sites, span);
    }

    fn go_to_end(&mut self, plant: &mut Plant, span: Span, request: Request, tally: &Tally) -> Result<(), Diagnostic> {
        let state = &mut plant.state;
        let mut work = tally.work + span.length * self.forces.power(state);
        if self.sites.separate(&mut self.solver, span) {
            self.chunks.unwhiten(
                Some(plant.workspace.evaluator.mass()),
                &self.sites.problem.motion,
                &mut self.separation,
            );
            // The contacts do this work, against the applied forces.
            work -= dot(self.forces.force(state), &self.separation);
        } else {
            self.separation.fill(0.0);
        }
        self.work = [work, tally.quadratic];
        self.set_rates(state, 1.0);
        self.shift.copy_from_slice(&self.separation);
        add_scaled(&mut self.shift, span.length / 2.0, state.rates());
        state.displace(&self.shift);
        state.set_time(request.end);
        self.settle(plant, request.follows_all)?;
        // The law's figure is booked in place of the measured one, so that the audit sees where they differ.
        plant.state.book_work(tally.stored - (self.stored[1] - self.stored[0]));
        plant.remember();
        Ok(())
    }

    /// Sets the rates, the states and the work that this share of the step brings, at constant forces.
    fn set_rates(&self, state: &mut State, share: f64) {
        let (moving, [work, quadratic]) = (state.layout().rate_range().start..state.layout().work() + 1, self.work);
        let work = work + (share - 1.0) * quadratic;
        let changes =
            self.change.iter().chain(&self.forces.state_changes).chain([&work]).zip(&self.start[moving.clone()]);
        state.inputs_mut()[moving]
            .iter_mut()
            .zip(changes)
            .for_each(|(it, (change, start))| *it = start + share * change);
    }

    /// Meets the constraints, and brings the switches, the last guards and the stored energy up to date.
    fn settle(&mut self, plant: &mut Plant, follows_all: bool) -> Result<(), Diagnostic> {
        if !plant.mode().binding().is_empty() {
            let work = plant.project()?;
            plant.state.book_work(work);
        }
        switches::follow(&mut plant.state, &mut self.guards[2], follows_all);
        // What the compliant contacts have stored of their work is no loss.
        self.store_energy(&mut plant.state, true)
    }

    /// Sets the energy in the compliant contacts, at the state of the last guards; and books its change as work, or not.
    pub(super) fn store_energy(&mut self, state: &mut State, is_booked: bool) -> Result<(), Diagnostic> {
        let gaps = Guards::new(state, &self.guards[2][..]);
        let mut energy = self.points.stored_energy(state, &self.gates)?;
        for &(contact, compliance) in self.derived.compliant().iter().filter(|it| !self.gates.contacts_off()[it.0]) {
            energy += hunt_crossley(compliance, state.constants()).energy(-gaps.gap(contact));
        }
        let before = std::mem::replace(&mut self.stored[1], energy);
        state.set_stored_energy(energy);
        is_booked.then(|| state.book_work(energy - before));
        Ok(())
    }

    /// Moves to a time within the step that has just been taken. [`Self::return_to_end`] undoes that.
    pub(super) fn move_within(&mut self, plant: &mut Plant, t: f64) -> Result<(), Diagnostic> {
        let (state, elapsed) = (&mut plant.state, t - self.start[0]);
        let share = elapsed / (state.time() - self.start[0]);
        refill(&mut self.end.0, state.inputs()[..self.start.len()].iter().copied());
        self.end.1 = self.stored[1];
        self.guards.swap(1, 2);
        self.go_back(state);
        self.set_rates(state, share / 2.0);
        refill(&mut self.shift, state.rates().iter().map(|rate| elapsed * rate));
        add_scaled(&mut self.shift, share * share, &self.separation);
        state.displace(&self.shift);
        state.set_time(t);
        self.set_rates(state, share);
        self.settle(plant, false)
    }

    pub(super) fn return_to_end(&mut self, state: &mut State) {
        state.inputs_mut()[..self.start.len()].copy_from_slice(&self.end.0);
        self.stored[1] = self.end.1;
        state.set_stored_energy(self.end.1);
        self.guards.swap(1, 2);
    }
}
