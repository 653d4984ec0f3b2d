//! Where a model stands: its continuous [`State`] and its discrete [`Mode`].

mod blend;
pub(crate) mod branches;
mod guards;
mod mode;
mod topology;

use std::sync::Arc;

use dalembert_system::{Bound, Description, Kernel, Layout, System};

pub(crate) use blend::{Blend, Corner};
pub(crate) use guards::{Guards, distance};
pub(crate) use mode::{FrictionMode, Mode};
pub(crate) use topology::{Seat, Topology};

use crate::linear::{add_scaled, norm};

/// All that the kernels read. Every later stage borrows it, so none outlives a change of it.
#[derive(Clone)]
pub(crate) struct State {
    system: Arc<System>,
    topology: Arc<Topology>,
    layout: Layout,
    inputs: Vec<f64>,
    constants: Vec<f64>,
    blend: Blend,
}

impl State {
    /// With all its inputs zero.
    pub(crate) fn new(system: Arc<System>, constants: Vec<f64>) -> Self {
        let (layout, topology) = (system.description.layout, Arc::new(Topology::new(&system.description)));
        Self { system, topology, layout, inputs: vec![0.0; layout.inputs()], constants, blend: Blend::default() }
    }

    pub(crate) fn system(&self) -> &Arc<System> {
        &self.system
    }

    pub(crate) fn description(&self) -> &Description {
        &self.system.description
    }

    pub(crate) fn topology(&self) -> &Arc<Topology> {
        &self.topology
    }

    pub(crate) fn layout(&self) -> Layout {
        self.layout
    }

    pub(crate) fn inputs(&self) -> &[f64] {
        &self.inputs
    }

    pub(crate) fn inputs_mut(&mut self) -> &mut [f64] {
        &mut self.inputs
    }

    pub(crate) fn constants(&self) -> &[f64] {
        &self.constants
    }

    pub(crate) fn blend(&self) -> &Blend {
        &self.blend
    }

    pub(crate) fn blend_mut(&mut self) -> &mut Blend {
        &mut self.blend
    }

    pub(crate) fn set_constants(&mut self, constants: Vec<f64>) {
        self.constants = constants;
    }

    pub(crate) fn time(&self) -> f64 {
        self.inputs[Layout::TIME]
    }

    pub(crate) fn set_time(&mut self, t: f64) {
        self.inputs[Layout::TIME] = t;
    }

    /// Positions, rates, states and work.
    pub(crate) fn integrated(&self) -> &[f64] {
        &self.inputs[self.layout.integrated_range()]
    }

    pub(crate) fn integrated_mut(&mut self) -> &mut [f64] {
        &mut self.inputs[self.layout.integrated_range()]
    }

    #[inline]
    pub(crate) fn move_to(&mut self, t: f64, integrated: &[f64]) {
        self.set_time(t);
        self.integrated_mut().copy_from_slice(integrated);
    }

    pub(crate) fn rates(&self) -> &[f64] {
        &self.inputs[self.layout.rate_range()]
    }

    pub(crate) fn rates_mut(&mut self) -> &mut [f64] {
        &mut self.inputs[self.layout.rate_range()]
    }

    /// The sign of each switch.
    pub(crate) fn signs(&self) -> &[f64] {
        &self.inputs[self.layout.switch_range()]
    }

    pub(crate) fn work(&self) -> f64 {
        self.inputs[self.layout.work()]
    }

    pub(crate) fn book_work(&mut self, work: f64) {
        self.inputs[self.layout.work()] += work;
    }

    /// Changes the rates at an instant, by impulses that do this work.
    pub(crate) fn jump(&mut self, change: &[f64], work: f64) {
        add_scaled(self.rates_mut(), 1.0, change);
        self.book_work(work);
    }

    #[inline]
    pub(crate) fn evaluate_into(&self, kernel: Kernel, outputs: &mut [f64]) {
        self.blend.combine(kernel, &self.inputs, outputs, |inputs, outputs| {
            self.system.evaluate(kernel, inputs, &self.constants, outputs)
        });
    }

    /// All the outputs of a kernel, newly allocated.
    pub(crate) fn evaluate(&self, kernel: Kernel) -> Vec<f64> {
        let mut outputs = vec![0.0; self.description().outputs(kernel)];
        self.evaluate_into(kernel, &mut outputs);
        outputs
    }

    /// Writes the derivative of a kernel along a direction of the inputs and one of the constants.
    pub(crate) fn tangent_into(&self, kernel: Kernel, direction: &[f64], constants: &[f64], outputs: &mut [f64]) {
        self.blend.combine(kernel, &self.inputs, outputs, |inputs, outputs| {
            self.system.tangent(kernel, (inputs, direction), (&self.constants, constants), outputs)
        });
    }

    /// The derivative of a kernel along a direction of the inputs, newly allocated.
    pub(crate) fn tangent(&self, kernel: Kernel, direction: &[f64]) -> Vec<f64> {
        let mut outputs = vec![0.0; self.description().outputs(kernel)];
        self.tangent_into(kernel, direction, &vec![0.0; self.constants.len()], &mut outputs);
        outputs
    }

    pub(crate) fn guards(&self) -> Guards<'_> {
        Guards::new(self.topology.gaps(), &self.constants, self.evaluate(Kernel::Guards))
    }

    /// `[T, V, H]`
    pub(crate) fn energies(&self) -> [f64; 3] {
        let mut energies = [0.0; 3];
        self.evaluate_into(Kernel::Energy, &mut energies);
        energies
    }

    pub(crate) fn hamiltonian(&self) -> f64 {
        self.energies()[2]
    }

    /// The mass matrix, if the model has its terms.
    pub(crate) fn mass_matrix(&self) -> Option<Vec<Vec<f64>>> {
        let terms = self.evaluate(Kernel::Terms);
        let values = terms.get(self.layout.integrated_range().len()..)?;
        let mut matrix = vec![vec![0.0; self.layout.rates]; self.layout.rates];
        for (&(row, column), &value) in self.description().mass_entries.iter().zip(values) {
            (matrix[row][column], matrix[column][row]) = (value, value);
        }
        Some(matrix)
    }

    /// Sets the memory by [`Kernel::FirstMemory`] or [`Kernel::Remember`].
    pub(crate) fn remember(&mut self, kernel: Kernel, scratch: &mut Vec<f64>) {
        if self.layout.memory > 0 {
            scratch.resize(self.layout.memory, 0.0);
            self.evaluate_into(kernel, scratch);
            self.inputs[self.layout.memory_range()].copy_from_slice(scratch);
        }
    }

    pub(crate) fn restitution(&self, contact: usize) -> f64 {
        self.constants[self.description().contacts[contact].restitution]
    }

    /// A contact's friction and its coefficient, if that is above zero.
    pub(crate) fn friction_of(&self, contact: usize) -> Option<(usize, f64)> {
        let friction = self.topology.friction_of(contact)?;
        match self.description().frictions[friction].bound {
            Bound::Coulomb { coefficient, .. } => Some((friction, self.constants[coefficient])).filter(|it| it.1 > 0.0),
            Bound::Given => None,
        }
    }

    /// Gives each quaternion unit length.
    pub(crate) fn normalise(&mut self) {
        for &start in self.topology.quaternions() {
            let quaternion = &mut self.inputs[start..start + 4];
            let length = norm(quaternion);
            quaternion.iter_mut().for_each(|part| *part /= length);
        }
    }

    /// Moves the positions by `shift`, which has an entry for each rate; an orientation turns about its own axes.
    pub(crate) fn displace(&mut self, shift: &[f64]) {
        for seat in self.topology.seats() {
            let (position, shift) = (&mut self.inputs[seat.position..], &shift[seat.rate..]);
            if seat.is_orientation { turn(position, [shift[0], shift[1], shift[2]]) } else { position[0] += shift[0] }
        }
    }

    /// The direction among the inputs in which [`Self::displace`] sets out.
    pub(crate) fn direction_of(&self, shift: &[f64]) -> Vec<f64> {
        let mut direction = vec![0.0; self.inputs.len()];
        for seat in self.topology.seats() {
            if seat.is_orientation {
                let [w, x, y, z] = std::array::from_fn(|part| self.inputs[seat.position + part] / 2.0);
                for (turned, &part) in [[-x, w, z, -y], [-y, -z, w, x], [-z, y, -x, w]].iter().zip(&shift[seat.rate..])
                {
                    add_scaled(&mut direction[seat.position..], part, turned);
                }
            } else {
                direction[seat.position] = shift[seat.rate];
            }
        }
        direction
    }
}

/// Multiplies a quaternion (w, x, y, z), on the right, by that of a rotation vector.
fn turn(quaternion: &mut [f64], rotation: [f64; 3]) {
    use nalgebra::{Quaternion, UnitQuaternion, Vector3};
    let start = Quaternion::new(quaternion[0], quaternion[1], quaternion[2], quaternion[3]);
    let half = Vector3::from(rotation) / 2.0;
    // nalgebra takes a turn below the rounding of 1 as none, and that is the size of a projection's last pass.
    let step = match half.norm() {
        angle if angle * angle < f64::EPSILON => Quaternion::from_parts(1.0, half),
        _ => UnitQuaternion::from_scaled_axis(2.0 * half).into_inner(),
    };
    let end = (start * step).normalize();
    quaternion[..4].copy_from_slice(&[end.w, end.i, end.j, end.k]);
}
