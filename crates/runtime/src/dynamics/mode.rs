//! Which contacts are closed and which frictions stick. It is fixed between events.

use dalembert_system::{Bound, Description};

/// What a friction is doing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Grip {
    /// Nothing: its contact is open, or has no friction in this run.
    Free,
    Stuck,
    /// Sliding, in about this direction. With one row the second entry is 0.
    Sliding([f64; 2]),
}

/// The state of every contact and friction, and the lists of rows that follow from it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Mode {
    /// The closed contacts, ascending.
    pub(crate) closed: Vec<usize>,
    /// Each friction that is not free, ascending.
    pub(crate) grips: Vec<(usize, Grip)>,
    /// Rows whose speed is held at zero: those of the constraints, then closed contacts and stuck frictions.
    pub(crate) binding: Vec<usize>,
    /// Rows whose value is held at zero: holonomic constraints, then closed contacts.
    pub(crate) positional: Vec<usize>,
    /// The binding rows, then those of sliding frictions.
    pub(crate) involved: Vec<usize>,
}

impl Mode {
    pub(crate) fn new(description: &Description, mut closed: Vec<usize>, mut grips: Vec<(usize, Grip)>) -> Self {
        closed.sort_unstable();
        grips.retain(|&(_, grip)| grip != Grip::Free);
        grips.sort_unstable_by_key(|&(friction, _)| friction);

        let constraints = &description.constraints;
        let closed_rows = closed.iter().map(|&contact| description.contacts[contact].row);
        let friction_rows = |stuck: bool| {
            let chosen = grips.iter().filter(move |(_, grip)| (*grip == Grip::Stuck) == stuck);
            chosen.flat_map(|&(friction, _)| description.frictions[friction].rows.clone())
        };
        let mut held: Vec<usize> = closed_rows.clone().chain(friction_rows(true)).collect();
        held.sort_unstable();
        let binding: Vec<usize> = constraints.iter().flat_map(|each| each.rows.clone()).chain(held).collect();
        let holonomic = constraints.iter().filter(|each| each.holonomic).flat_map(|each| each.rows.clone());
        let positional = holonomic.chain(closed_rows).collect();
        let involved = binding.iter().copied().chain(friction_rows(false)).collect();
        Self { closed, grips, binding, positional, involved }
    }

    pub(crate) fn is_closed(&self, contact: usize) -> bool {
        self.closed.binary_search(&contact).is_ok()
    }

    pub(crate) fn grip(&self, friction: usize) -> Grip {
        self.grips.binary_search_by_key(&friction, |entry| entry.0).map_or(Grip::Free, |index| self.grips[index].1)
    }

    pub(crate) fn stuck(&self) -> impl Iterator<Item = usize> {
        self.grips.iter().filter(|(_, grip)| *grip == Grip::Stuck).map(|&(friction, _)| friction)
    }

    pub(crate) fn sliding(&self) -> impl Iterator<Item = (usize, [f64; 2])> {
        self.grips.iter().filter_map(|&(friction, grip)| match grip {
            Grip::Sliding(direction) => Some((friction, direction)),
            _ => None,
        })
    }

    /// Whether any contact or friction is at work.
    pub(crate) fn has_contact(&self) -> bool {
        !(self.closed.is_empty() && self.grips.is_empty())
    }
}

/// How a model's rows belong together.
#[derive(Clone)]
pub(crate) struct Links {
    /// For each contact, its friction.
    pub(crate) friction_of: Vec<Option<usize>>,
    /// The frictions with a given bound, in the order of their bounds among the terms.
    pub(crate) given: Vec<usize>,
    /// The rows of all constraints.
    pub(crate) constraint_rows: Vec<usize>,
    /// For each row, a number that it shares with the other rows of its element.
    pub(crate) element_of: Vec<usize>,
}

impl Links {
    pub(crate) fn new(description: &Description) -> Self {
        let mut friction_of = vec![None; description.contacts.len()];
        let mut given = Vec::new();
        let mut element_of: Vec<usize> = (0..description.rows.len()).collect();
        for constraint in &description.constraints {
            element_of[constraint.rows.clone()].fill(constraint.rows.start);
        }
        for (index, friction) in description.frictions.iter().enumerate() {
            let element = match friction.bound {
                Bound::Coulomb { contact, .. } => {
                    friction_of[contact] = Some(index);
                    description.contacts[contact].row
                }
                Bound::Given => {
                    given.push(index);
                    friction.rows.start
                }
            };
            element_of[friction.rows.clone()].fill(element);
        }
        let constraint_rows = description.constraints.iter().flat_map(|each| each.rows.clone()).collect();
        Self { friction_of, given, constraint_rows, element_of }
    }
}
