//! The equations of motion in one mode: a smooth function of time and state.

mod branches;
mod mode;
mod pivots;
mod project;
mod rows;
mod sharing;
mod solve;
mod tangent;
mod terms;

use std::sync::Arc;

use dalembert_system::{Bound, Description, Gap, Kernel, Layout, System};

pub(crate) use branches::sign;
pub(crate) use mode::{Grip, Links, Mode};
pub(crate) use rows::{Rows, direction, length, pair};

use crate::linear::{INDEPENDENT, Mass, Span, dot, largest};

/// A model's kernels with their inputs, the mode, and scratch space that is sized once.
#[derive(Clone)]
pub(crate) struct Dynamics {
    pub(crate) system: Arc<System>,
    pub(crate) layout: Layout,
    pub(crate) links: Links,
    /// The kernels' inputs. Every method works at this point.
    pub(crate) inputs: Vec<f64>,
    pub(crate) constants: Vec<f64>,
    /// Below about this speed, a slip keeps the direction that it had at the start of the step.
    pub(crate) creep_speed: f64,
    /// Redundant rows may disagree by this share of the accelerations in play through the error of integration alone.
    pub(crate) conflict_share: f64,
    mode: Mode,
    /// The outputs of [`Kernel::Terms`], after [`Self::load_terms`].
    pub(crate) terms: Vec<f64>,
    /// The outputs of [`Kernel::Guards`], after [`Self::load_guards`].
    pub(crate) guards: Vec<f64>,
    pub(crate) rows: Rows,
    pub(crate) mass: Mass,
    /// The weight w of each constraint row in M + Σ w·GᵀG, once M alone has proved singular; empty until then.
    /// On motions that meet the constraints the added terms are known, so the answer does not change.
    stiffening: Vec<f64>,
    /// For rows chosen by the caller: see [`Self::span_of`].
    pub(crate) span: Span,
    /// Where each quaternion starts among the inputs.
    quaternions: Vec<usize>,
    has_free_solution: bool,
    /// How independent a row must be to count; more than usual near a singular pose at large angles.
    independent: f64,
    solver: solve::Solver,
    slopes: tangent::Slopes,
    sparsity: crate::sparsity::Sparsity,
    motion: Vec<f64>,
    scratch: Vec<f64>,
}

impl Dynamics {
    pub(crate) fn new(system: Arc<System>, constants: Vec<f64>) -> Self {
        let description = &system.description;
        let (layout, links) = (description.layout, Links::new(description));
        let coupled = links.constraint_rows.iter().flat_map(|&row| {
            let rates = &description.rows[row].rates;
            rates.iter().map(|&rate| (rate, rates[0]))
        });
        let mut quaternions = Vec::new();
        let mut position = layout.position_range().start;
        for coordinate in &description.coordinates {
            quaternions.extend(coordinate.is_orientation().then_some(position));
            position += coordinate.initial.len();
        }
        Self {
            layout,
            inputs: vec![0.0; layout.inputs()],
            constants,
            creep_speed: 0.0,
            conflict_share: 0.0,
            mode: Mode::new(description, Vec::new(), Vec::new()),
            terms: vec![0.0; description.outputs(Kernel::Terms)],
            guards: vec![0.0; description.outputs(Kernel::Guards)],
            rows: Rows::new(system.clone()),
            mass: Mass::new(layout.rates, description.mass_entries.iter().copied().chain(coupled)),
            stiffening: Vec::new(),
            span: Span::default(),
            quaternions,
            has_free_solution: description.outputs(Kernel::Derivative) > 0,
            independent: INDEPENDENT,
            solver: solve::Solver::default(),
            slopes: tangent::Slopes::default(),
            sparsity: Default::default(),
            motion: Vec::new(),
            scratch: Vec::new(),
            links,
            system,
        }
    }

    pub(crate) fn description(&self) -> &Description {
        &self.system.description
    }

    pub(crate) fn mode(&self) -> &Mode {
        &self.mode
    }

    pub(crate) fn set_mode(&mut self, mode: Mode) {
        let forces = &mut self.inputs[self.layout.force_range()];
        self.mode.involved.iter().for_each(|&row| forces[row] = 0.0);
        self.mode = mode;
        self.solver.forget_pivots();
    }

    /// Whether the generated solve gives the motion, with no row to heed.
    pub(crate) fn is_free(&self) -> bool {
        self.has_free_solution && self.mode.involved.is_empty()
    }

    pub(crate) fn time(&self) -> f64 {
        self.inputs[Layout::TIME]
    }

    /// Positions, rates, states and work.
    pub(crate) fn state(&self) -> &[f64] {
        &self.inputs[self.layout.integrated_range()]
    }

    pub(crate) fn state_mut(&mut self) -> &mut [f64] {
        &mut self.inputs[self.layout.integrated_range()]
    }

    pub(crate) fn move_to(&mut self, t: f64, state: &[f64]) {
        self.inputs[Layout::TIME] = t;
        self.state_mut().copy_from_slice(state);
    }

    pub(crate) fn rates(&self) -> &[f64] {
        &self.inputs[self.layout.rate_range()]
    }

    pub(crate) fn rates_mut(&mut self) -> &mut [f64] {
        &mut self.inputs[self.layout.rate_range()]
    }

    /// The force on each row, after [`Self::solve`].
    pub(crate) fn forces(&self) -> &[f64] {
        &self.inputs[self.layout.force_range()]
    }

    pub(crate) fn book_work(&mut self, work: f64) {
        self.inputs[self.layout.work()] += work;
    }

    /// The size of the positions, and at least `floor`.
    pub(crate) fn position_scale(&self, floor: f64) -> f64 {
        largest(&self.inputs[self.layout.position_range()]).max(floor)
    }

    /// All the outputs of a kernel, newly allocated.
    pub(crate) fn evaluate(&self, kernel: Kernel) -> Vec<f64> {
        let mut outputs = vec![0.0; self.description().outputs(kernel)];
        self.system.evaluate(kernel, &self.inputs, &self.constants, &mut outputs);
        outputs
    }

    /// `[T, V, H]`
    pub(crate) fn energies(&self) -> [f64; 3] {
        let mut energies = [0.0; 3];
        self.system.evaluate(Kernel::Energy, &self.inputs, &self.constants, &mut energies);
        energies
    }

    pub(crate) fn hamiltonian(&self) -> f64 {
        self.energies()[2]
    }

    /// Sets the memory by [`Kernel::FirstMemory`] or [`Kernel::Remember`].
    pub(crate) fn remember(&mut self, kernel: Kernel) {
        if self.layout.memory > 0 {
            self.scratch.resize(self.layout.memory, 0.0);
            self.system.evaluate(kernel, &self.inputs, &self.constants, &mut self.scratch);
            self.inputs[self.layout.memory_range()].copy_from_slice(&self.scratch);
        }
    }

    pub(crate) fn load_guards(&mut self) {
        self.system.evaluate(Kernel::Guards, &self.inputs, &self.constants, &mut self.guards);
    }

    /// After [`Self::load_guards`].
    pub(crate) fn gap(&self, contact: usize) -> f64 {
        match self.description().contacts[contact].gap {
            Gap::Guard(guard) => self.guards[guard],
            Gap::Spheres { centres, reach } => distance(&self.guards, centres) - self.constants[reach],
        }
    }

    pub(crate) fn load_rows(&mut self, rows: &[usize]) {
        self.rows.load(rows, &self.inputs, &self.constants);
    }

    /// Evaluates the rows of the constraints and of the contacts and frictions at work.
    pub(crate) fn load_involved_rows(&mut self) {
        self.rows.load(&self.mode.involved, &self.inputs, &self.constants);
    }

    /// The most that a friction can hold at rest, with the forces as they stand.
    pub(crate) fn holding_force(&self, friction: usize) -> f64 {
        match self.description().frictions[friction].bound {
            Bound::Given => self.terms[self.given_bounds(friction)],
            Bound::Coulomb { contact, coefficient } => {
                self.constants[coefficient] * self.forces()[self.description().contacts[contact].row]
            }
        }
    }

    /// A contact's friction and its coefficient, if that is above zero.
    pub(crate) fn friction_of(&self, contact: usize) -> Option<(usize, f64)> {
        let friction = self.links.friction_of[contact]?;
        match self.description().frictions[friction].bound {
            Bound::Coulomb { coefficient, .. } => Some((friction, self.constants[coefficient])).filter(|it| it.1 > 0.0),
            Bound::Given => None,
        }
    }

    /// A friction's slip, once its rows are loaded.
    pub(crate) fn slip(&self, friction: usize) -> [f64; 2] {
        self.rows.slip(self.description().frictions[friction].rows.clone(), self.rates())
    }

    /// Factors `self.span` on these loaded rows, which must list any constraints first. After [`Self::load_terms`].
    pub(crate) fn span_of(&mut self, rows: &[usize]) {
        self.rows.whiten_into(rows, &self.links.element_of, &self.mass, &mut self.span);
        self.span
            .choose(rows.iter().take_while(|row| self.links.constraint_rows.contains(row)).count(), self.independent);
        self.span.factor();
    }
}

impl dalembert_ode::Problem for Dynamics {
    #[inline]
    fn derivative(&mut self, t: f64, y: &[f64], dy: &mut [f64]) {
        self.move_to(t, y);
        self.rates_of_change(dy);
    }

    fn linearize(&mut self, t: f64, y: &[f64]) {
        self.move_to(t, y);
        self.slopes.is_defined = self.is_free() || self.solve().is_ok();
    }

    fn jacobian_product(&mut self, direction: &[f64], product: &mut [f64]) {
        self.state_tangent(direction, product);
    }

    fn pattern(&mut self) -> Option<&dalembert_ode::Pattern> {
        Some(self.sparsity.pattern(&self.system, &self.mode.involved))
    }
}

/// Between two points that start at these indices.
#[inline]
pub(crate) fn distance(values: &[f64], [first, second]: [usize; 2]) -> f64 {
    let apart: [f64; 3] = std::array::from_fn(|axis| values[first + axis] - values[second + axis]);
    dot(&apart, &apart).sqrt()
}
