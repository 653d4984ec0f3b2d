//! Which contacts are closed and which frictions stick. It is fixed between events.

use dalembert_system::Description;

/// What a friction is doing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum FrictionMode {
    /// Nothing: its contact is open, or has no friction in this run.
    Off,
    Stick,
    /// It slides, in about this direction. With one row the second entry is 0.
    Slip([f64; 2]),
}

/// The active set, by the index of each contact and friction in the model, and the lists of rows that follow from it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Mode {
    closed: Vec<usize>,
    frictions: Vec<(usize, FrictionMode)>,
    binding: Vec<usize>,
    positional: Vec<usize>,
    involved: Vec<usize>,
}

impl Mode {
    pub(crate) fn new(
        description: &Description,
        mut closed: Vec<usize>,
        mut frictions: Vec<(usize, FrictionMode)>,
    ) -> Self {
        closed.sort_unstable();
        frictions.retain(|&(_, mode)| mode != FrictionMode::Off);
        frictions.sort_unstable_by_key(|&(friction, _)| friction);

        let sorted = |rows: &mut dyn Iterator<Item = usize>| {
            let mut rows: Vec<usize> = rows.collect();
            rows.sort_unstable();
            rows
        };
        let constraint_rows = |rates_too: bool| {
            let chosen = description.constraints.iter().filter(move |each| each.holonomic || rates_too);
            chosen.flat_map(|each| each.rows.clone())
        };
        let friction_rows = |stuck: bool| {
            let chosen = frictions.iter().filter(move |(_, mode)| (*mode == FrictionMode::Stick) == stuck);
            chosen.flat_map(|&(friction, _)| description.frictions[friction].rows.clone())
        };
        let closed_rows = closed.iter().map(|&contact| description.contacts[contact].row);
        let positional = sorted(&mut constraint_rows(false).chain(closed_rows.clone()));
        let binding = sorted(&mut constraint_rows(true).chain(closed_rows).chain(friction_rows(true)));
        let involved = sorted(&mut binding.iter().copied().chain(friction_rows(false)));
        Self { closed, frictions, binding, positional, involved }
    }

    /// With only the constraints at work.
    pub(crate) fn open(description: &Description) -> Self {
        Self::new(description, Vec::new(), Vec::new())
    }

    /// The closed contacts, ascending.
    pub(crate) fn closed(&self) -> &[usize] {
        &self.closed
    }

    /// Each friction that is not off, ascending.
    pub(crate) fn frictions(&self) -> &[(usize, FrictionMode)] {
        &self.frictions
    }

    /// The rows whose speed is held at zero, ascending: of constraints, closed contacts and stuck frictions.
    pub(crate) fn binding(&self) -> &[usize] {
        &self.binding
    }

    /// The rows whose value is held at zero, ascending: of holonomic constraints and closed contacts.
    pub(crate) fn positional(&self) -> &[usize] {
        &self.positional
    }

    /// The binding rows and those of sliding frictions, ascending.
    pub(crate) fn involved(&self) -> &[usize] {
        &self.involved
    }

    pub(crate) fn is_closed(&self, contact: usize) -> bool {
        self.closed.binary_search(&contact).is_ok()
    }

    pub(crate) fn friction(&self, friction: usize) -> FrictionMode {
        let found = self.frictions.binary_search_by_key(&friction, |entry| entry.0);
        found.map_or(FrictionMode::Off, |index| self.frictions[index].1)
    }

    pub(crate) fn stuck(&self) -> impl Iterator<Item = usize> {
        self.frictions.iter().filter(|(_, mode)| *mode == FrictionMode::Stick).map(|&(friction, _)| friction)
    }

    pub(crate) fn sliding(&self) -> impl Iterator<Item = (usize, [f64; 2])> {
        self.frictions.iter().filter_map(|&(friction, mode)| match mode {
            FrictionMode::Slip(direction) => Some((friction, direction)),
            _ => None,
        })
    }

    /// Gives the sliding frictions these directions, in order.
    pub(crate) fn turn_slips(&mut self, directions: impl Iterator<Item = [f64; 2]>) {
        let sliding = self.frictions.iter_mut().filter(|(_, mode)| *mode != FrictionMode::Stick);
        sliding.zip(directions).for_each(|((_, mode), direction)| *mode = FrictionMode::Slip(direction));
    }

    /// Whether any contact or friction is at work.
    pub(crate) fn has_contact(&self) -> bool {
        !(self.closed.is_empty() && self.frictions.is_empty())
    }
}
