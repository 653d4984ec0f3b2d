//! Where a model stands: its continuous [`State`] and its discrete [`Mode`].

pub(crate) mod activity;
mod blend;
pub(crate) mod branches;
mod compliance;
mod guards;
mod mode;
mod number;
mod point_rows;
pub(crate) mod points;
mod rows;
mod shapes;
mod supplement;
mod topology;

use std::sync::Arc;

use dalembert_collision::World;
use dalembert_system::{Bound, Description, Diagnostic, Kernel, Layout, System};

pub(crate) use blend::{Blend, Corner};
pub(crate) use guards::{Guards, distance};
pub(crate) use mode::{FrictionMode, Mode};
pub(crate) use point_rows::{FLUSH, point_forces};
pub(crate) use rows::{RowBuffer, Rows};
pub(crate) use shapes::Shapes;
pub(crate) use topology::{Seat, Topology};

use crate::linear::{add_scaled, norm};
use activity::Activity;
use number::Direction;
use points::{ContactPoints, Point};
use supplement::Supplement;

/// All that the kernels read. Every later stage borrows it, so none outlives a change of it.
#[derive(Clone)]
pub(crate) struct State {
    system: Arc<System>,
    /// The system's description with the contact points added, once there are any.
    extended: Option<Arc<Description>>,
    topology: Arc<Topology>,
    layout: Layout,
    /// The inputs of the layout, which are `input_count`, and then the forces on the rows of the contact points.
    inputs: Vec<f64>,
    input_count: usize,
    constants: Vec<f64>,
    blend: Blend,
    activity: Activity,
    shapes: Option<Shapes>,
    points: ContactPoints,
    supplement: Option<Box<Supplement>>,
    is_stepped: bool,
}

impl State {
    /// With all its inputs zero.
    pub(crate) fn new(system: Arc<System>, constants: Vec<f64>) -> Self {
        let (layout, topology) = (system.description.layout, Arc::new(Topology::new(&system.description)));
        Self {
            extended: None,
            layout,
            inputs: vec![0.0; layout.inputs()],
            input_count: layout.inputs(),
            blend: Blend::default(),
            activity: Activity::new(&system.description),
            shapes: Shapes::new(&system, &constants),
            points: ContactPoints::default(),
            supplement: Supplement::new(&system, topology.has_compliance()).map(Box::new),
            is_stepped: false,
            system,
            topology,
            constants,
        }
    }

    pub(crate) fn system(&self) -> &Arc<System> {
        &self.system
    }

    /// With the contact points that have been found.
    #[inline]
    pub(crate) fn description(&self) -> &Description {
        self.extended.as_deref().unwrap_or(&self.system.description)
    }

    pub(crate) fn topology(&self) -> &Arc<Topology> {
        &self.topology
    }

    pub(crate) fn layout(&self) -> Layout {
        self.layout
    }

    pub(crate) fn inputs(&self) -> &[f64] {
        &self.inputs[..self.input_count]
    }

    pub(crate) fn inputs_mut(&mut self) -> &mut [f64] {
        &mut self.inputs[..self.input_count]
    }

    /// The force on each row, those of contact points too.
    pub(crate) fn forces(&self) -> &[f64] {
        &self.inputs[self.layout.force_range().start..]
    }

    pub(crate) fn forces_mut(&mut self) -> &mut [f64] {
        &mut self.inputs[self.layout.force_range().start..]
    }

    /// The length of a direction that has room for all those forces.
    pub(crate) fn direction_size(&self) -> usize {
        self.inputs.len()
    }

    pub(crate) fn activity(&self) -> &Activity {
        &self.activity
    }

    pub(crate) fn activity_mut(&mut self) -> &mut Activity {
        &mut self.activity
    }

    pub(crate) fn points(&self) -> &ContactPoints {
        &self.points
    }

    /// The point that a contact is, if it was found at run time.
    #[inline]
    pub(crate) fn point(&self, contact: usize) -> Option<&Point> {
        contact.checked_sub(self.system.description.contacts.len()).map(|index| self.points.point(index))
    }

    #[inline]
    pub(crate) fn point_of_row(&self, row: usize) -> Option<&Point> {
        (row >= self.layout.forces).then(|| self.points.point(self.topology.point_of_row(row - self.layout.forces)))
    }

    /// The shapes that collide, if there are any and they pass [`Self::check_shapes`].
    #[inline]
    pub(crate) fn world(&self) -> Option<&Arc<World>> {
        self.shapes.as_ref()?.world().ok()
    }

    pub(crate) fn check_shapes(&self) -> Result<(), Vec<Diagnostic>> {
        self.shapes.as_ref().map_or(Ok(()), |shapes| shapes.world().map(|_| ()).map_err(<[_]>::to_vec))
    }

    /// Whether any shape that collides depends on a constant that `is_changed`.
    pub(crate) fn shapes_depend_on(&self, is_changed: impl Fn(usize) -> bool) -> bool {
        self.shapes.as_ref().is_some_and(|shapes| shapes.depend_on(is_changed))
    }

    /// Leaves the contacts to the method of time-stepping, which writes their forces among the inputs itself.
    pub(crate) fn set_stepped(&mut self) {
        self.is_stepped = true;
    }

    pub(crate) fn is_stepped(&self) -> bool {
        self.is_stepped
    }

    /// For time-stepping: the energy in compliant contacts, if the model has any.
    pub(crate) fn set_stored_energy(&mut self, energy: f64) {
        if self.topology.has_compliance() {
            self.inputs[self.layout.channel_range().end - 1] = energy;
        }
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
        if self.shapes_depend_on(|slot| constants[slot] != self.constants[slot]) {
            self.shapes = Shapes::new(&self.system, &constants);
            points::retain(self, |_, _| false);
        }
        self.constants = constants;
        if self.topology.has_compliance() {
            activity::list_frictions(self);
        }
    }

    /// The shapes that these constants would give.
    pub(crate) fn shapes_with(&self, constants: &[f64]) -> Option<Shapes> {
        Shapes::new(&self.system, constants)
    }

    /// For a change so slight that the contact points keep their features.
    pub(crate) fn swap_shapes(&mut self, shapes: &mut Option<Shapes>) {
        std::mem::swap(&mut self.shapes, shapes);
    }

    /// For a change that is undone at once. The shapes do not follow it.
    pub(crate) fn constants_mut(&mut self) -> &mut [f64] {
        &mut self.constants
    }

    /// Whether any of these columns may read an acceleration or a force.
    pub(crate) fn columns_read_forces(&self, columns: &[usize]) -> bool {
        let is_solved = |input: usize| input >= self.layout.channel_range().start;
        !columns.is_empty() && self.system.dependence(Kernel::Outputs).inputs_of(columns.iter().copied()).any(is_solved)
    }

    /// Whether the runtime adds nothing to a kernel, so that the system's own gives its values.
    pub(crate) fn is_as_derived(&self, kernel: Kernel) -> bool {
        self.supplement.as_ref().is_none_or(|supplement| !supplement.affects(kernel))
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

    /// A derived kernel alone, or its derivative `along` a direction.
    #[inline(always)]
    fn run_kernel(&self, kernel: Kernel, inputs: &[f64], along: Option<Direction>, outputs: &mut [f64]) {
        self.blend.combine(kernel, inputs, outputs, |inputs, outputs| match along {
            None => self.system.evaluate(kernel, inputs, &self.constants, outputs),
            Some(along) => {
                self.system.tangent(kernel, (inputs, along.inputs), (&self.constants, along.constants), outputs)
            }
        });
    }

    #[inline(always)]
    fn run_supplemented(&self, kernel: Kernel, inputs: &[f64], along: Option<Direction>, outputs: &mut [f64]) {
        match &self.supplement {
            Some(supplement) if supplement.affects(kernel) => supplement.evaluate(self, kernel, inputs, along, outputs),
            _ => self.run_kernel(kernel, inputs, along, outputs),
        }
    }

    #[inline]
    pub(crate) fn evaluate_into(&self, kernel: Kernel, outputs: &mut [f64]) {
        self.run_supplemented(kernel, self.inputs(), None, outputs);
    }

    fn room_for(&self, kernel: Kernel) -> Vec<f64> {
        vec![0.0; if kernel == Kernel::Terms { self.topology.term_count() } else { self.description().outputs(kernel) }]
    }

    /// All the outputs of a kernel, newly allocated.
    pub(crate) fn evaluate(&self, kernel: Kernel) -> Vec<f64> {
        let mut outputs = self.room_for(kernel);
        self.evaluate_into(kernel, &mut outputs);
        outputs
    }

    /// Writes the derivative of a kernel along a direction of the inputs and one of the constants.
    pub(crate) fn tangent_into(&self, kernel: Kernel, direction: &[f64], constants: &[f64], outputs: &mut [f64]) {
        self.run_supplemented(kernel, self.inputs(), Some(Direction { inputs: direction, constants }), outputs);
    }

    /// The derivative of a kernel along a direction of the inputs, newly allocated.
    pub(crate) fn tangent(&self, kernel: Kernel, direction: &[f64]) -> Vec<f64> {
        let mut outputs = self.room_for(kernel);
        self.tangent_into(kernel, direction, &vec![0.0; self.constants.len()], &mut outputs);
        outputs
    }

    /// Writes the guards and then the colliders' poses, at these inputs.
    #[inline]
    pub(crate) fn write_guards(&self, inputs: &[f64], values: &mut [f64]) {
        let (guards, poses) = values.split_at_mut(self.topology.gaps().first_pose());
        self.run_supplemented(Kernel::Guards, inputs, None, guards);
        self.system.evaluate(Kernel::Poses, inputs, &self.constants, poses);
    }

    pub(crate) fn guards(&self) -> Guards<'_> {
        let mut values = vec![0.0; self.topology.gaps().value_count()];
        self.write_guards(self.inputs(), &mut values);
        Guards::new(self, values)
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
        let (friction, coefficient) = self.topology.friction_of(contact)?;
        Some((friction, self.constants[coefficient])).filter(|it| it.1 > 0.0)
    }

    /// What bounds a friction. The force of a compliant contact is known beforehand, so its friction's bound is given.
    #[inline]
    pub(crate) fn bound(&self, friction: usize) -> Bound {
        if self.topology.has_given_bound(friction) {
            Bound::Given
        } else {
            self.description().frictions[friction].bound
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
