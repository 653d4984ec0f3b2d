//! Adding one model's entries to another's, once they have been renumbered for it.

use super::{Binary, Model};

impl Model {
    /// Its parameters, coordinates, states and frames.
    pub(crate) fn append_structure(&mut self, other: &mut Self) {
        self.parameters.append(&mut other.parameters);
        self.coordinates.append(&mut other.coordinates);
        self.states.append(&mut other.states);
        self.frames.append(&mut other.frames);
    }

    /// Its bodies, joints, elements, tables and events.
    pub(crate) fn append_elements(&mut self, other: &mut Self) {
        self.bodies.append(&mut other.bodies);
        self.joints.append(&mut other.joints);
        self.loads.append(&mut other.loads);
        self.springs.append(&mut other.springs);
        self.constraints.append(&mut other.constraints);
        self.contacts.append(&mut other.contacts);
        self.frictions.append(&mut other.frictions);
        self.cables.append(&mut other.cables);
        self.bushings.append(&mut other.bushings);
        self.tables.append(&mut other.tables);
        self.events.append(&mut other.events);
    }

    /// All that it still has, but for what only the outermost model decides.
    pub(crate) fn append(&mut self, mut other: Self) {
        self.append_structure(&mut other);
        self.append_elements(&mut other);
        self.definitions.append(&mut other.definitions);
        self.outputs.extend(other.outputs);
        self.targets.extend(other.targets);
        self.ranges.extend(other.ranges);
        self.unattached_energies.extend(other.unattached_energies);
        let sums = [&mut self.kinetic_energy, &mut self.potential_energy, &mut self.lagrangian];
        for (sum, term) in sums.into_iter().zip([other.kinetic_energy, other.potential_energy, other.lagrangian]) {
            *sum = sum.take().into_iter().chain(term).reduce(|sum, term| sum.combine(Binary::Add, &term));
        }
    }
}
