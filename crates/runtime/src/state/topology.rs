//! How a model's rows and coordinates belong together.

use std::ops::Range;

use dalembert_system::{Bound, Description, Kernel, Slot};

use super::guards::Gaps;

/// Where a coordinate lies among the inputs, and among the rates.
#[derive(Clone, Copy)]
pub(crate) struct Seat {
    pub(crate) position: usize,
    pub(crate) rate: usize,
    pub(crate) is_orientation: bool,
    /// Whether it is known to be measured in radians, which gives it a scale of its own.
    pub(crate) is_angle: bool,
}

impl Seat {
    /// Among the inputs.
    pub(crate) fn positions(self) -> Range<usize> {
        self.position..self.position + if self.is_orientation { 4 } else { 1 }
    }

    pub(crate) fn rates(self) -> Range<usize> {
        self.rate..self.rate + if self.is_orientation { 3 } else { 1 }
    }
}

#[derive(Clone)]
pub(crate) struct Topology {
    seats: Vec<Seat>,
    seat_of_rate: Vec<Seat>,
    quaternions: Vec<usize>,
    gaps: Gaps,
    /// By contact: its friction with the slot of μ, and the first contact of its pair.
    friction_of: Vec<Option<(usize, Slot)>>,
    leader_of: Vec<usize>,
    /// For each row that follows the derived ones.
    point_of_row: Vec<usize>,
    /// By friction, where its given bounds lie among the terms.
    bounds_of: Vec<Option<usize>>,
    term_count: usize,
    /// The frictions whose bounds are derived; and those with the frictions of the compliant contacts that are pressed.
    derived_frictions: Vec<usize>,
    given_frictions: Vec<usize>,
    has_compliance: bool,
    constraint_rows: Vec<usize>,
    element_of: Vec<usize>,
    is_constraint: Vec<bool>,
}

impl Topology {
    pub(super) fn new(description: &Description) -> Self {
        let (mut seats, mut seat_of_rate) = (Vec::new(), Vec::new());
        let mut position = description.layout.position_range().start;
        for coordinate in &description.coordinates {
            let is_orientation = coordinate.is_orientation();
            let is_angle = is_orientation || description.columns[position].unit == "rad";
            let seat = Seat { position, rate: seat_of_rate.len(), is_orientation, is_angle };
            seats.push(seat);
            seat_of_rate.extend(std::iter::repeat_n(seat, if is_orientation { 3 } else { 1 }));
            position += coordinate.initial.len();
        }
        let quaternions = seats.iter().filter(|seat| seat.is_orientation).map(|seat| seat.position).collect();

        let mut element_of: Vec<usize> = (0..description.rows.len()).collect();
        let mut is_constraint = vec![false; description.rows.len()];
        for constraint in &description.constraints {
            element_of[constraint.rows.clone()].fill(constraint.rows.start);
            is_constraint[constraint.rows.clone()].fill(true);
        }
        let sets = description.collisions.sets.iter().map(|set| set.law);
        let mut topology = Self {
            seats,
            seat_of_rate,
            quaternions,
            gaps: Gaps::new(description),
            friction_of: vec![None; description.contacts.len()],
            leader_of: (0..description.contacts.len()).collect(),
            point_of_row: Vec::new(),
            bounds_of: Vec::new(),
            term_count: description.outputs(Kernel::Terms),
            derived_frictions: Vec::new(),
            given_frictions: Vec::new(),
            has_compliance: description.contacts.iter().map(|it| it.law).chain(sets).any(|it| it.compliance.is_some()),
            constraint_rows: description.constraints.iter().flat_map(|each| each.rows.clone()).collect(),
            element_of,
            is_constraint,
        };
        topology.add_frictions(description);
        topology.press_frictions(Vec::new());
        topology
    }

    /// Takes in the frictions that it does not know yet.
    fn add_frictions(&mut self, description: &Description) {
        for (index, friction) in description.frictions.iter().enumerate().skip(self.bounds_of.len()) {
            let (element, bounds) = match friction.bound {
                Bound::Given => {
                    let before = description.layout.integrated_range().len() + description.mass_entries.len();
                    self.derived_frictions.push(index);
                    (friction.rows.start, Some(before + 2 * (self.derived_frictions.len() - 1)))
                }
                Bound::Coulomb { contact, coefficient } => {
                    self.friction_of[contact] = Some((index, coefficient));
                    if description.contacts[contact].law.compliance.is_some() {
                        self.term_count += 2;
                        (friction.rows.start, Some(self.term_count - 2))
                    } else {
                        (description.contacts[contact].row, None)
                    }
                }
            };
            self.element_of[friction.rows.clone()].fill(element);
            self.bounds_of.push(bounds);
        }
    }

    /// Takes in the last contact of the description, which is a point of the same pair as `leader`.
    pub(super) fn add_point(&mut self, description: &Description, leader: usize) {
        self.gaps.add(description.contacts[self.leader_of.len()].gap);
        let index = self.point_of_row.last().map_or(0, |last| last + 1);
        self.point_of_row.resize(description.rows.len() - description.layout.forces, index);
        self.friction_of.push(None);
        self.leader_of.push(leader);
        self.element_of.extend(self.element_of.len()..description.rows.len());
        self.is_constraint.resize(description.rows.len(), false);
        self.add_frictions(description);
    }

    pub(super) fn watch_gaps(&mut self, is_rigid: impl Fn(usize) -> bool) {
        self.gaps.watch(is_rigid);
    }

    /// Takes the frictions of the compliant contacts that are pressed.
    pub(super) fn press_frictions(&mut self, frictions: Vec<usize>) {
        self.given_frictions = frictions;
        self.given_frictions.extend(&self.derived_frictions);
        self.given_frictions.sort_unstable();
    }

    /// One for each coordinate.
    pub(crate) fn seats(&self) -> &[Seat] {
        &self.seats
    }

    #[inline]
    pub(crate) fn seat_of_rate(&self, rate: usize) -> Seat {
        self.seat_of_rate[rate]
    }

    /// One for each rate.
    pub(crate) fn seats_by_rate(&self) -> &[Seat] {
        &self.seat_of_rate
    }

    /// Where each quaternion starts among the inputs.
    pub(crate) fn quaternions(&self) -> &[usize] {
        &self.quaternions
    }

    #[inline]
    pub(crate) fn gaps(&self) -> &Gaps {
        &self.gaps
    }

    pub(super) fn friction_of(&self, contact: usize) -> Option<(usize, Slot)> {
        self.friction_of[contact]
    }

    /// The contact that stands for all those of its pair.
    pub(crate) fn leader_of(&self, contact: usize) -> usize {
        self.leader_of[contact]
    }

    #[inline]
    pub(super) fn point_of_row(&self, added_row: usize) -> usize {
        self.point_of_row[added_row]
    }

    /// The frictions with a given bound that take part at present, ascending.
    pub(crate) fn given_frictions(&self) -> &[usize] {
        &self.given_frictions
    }

    pub(super) fn has_given_bound(&self, friction: usize) -> bool {
        self.bounds_of[friction].is_some()
    }

    /// Where the two bounds of such a friction lie among the terms.
    pub(crate) fn bounds_of(&self, friction: usize) -> usize {
        self.bounds_of[friction].expect("its bound is given")
    }

    /// The outputs of [`Kernel::Terms`], with the bounds of the frictions of compliant contacts.
    pub(crate) fn term_count(&self) -> usize {
        self.term_count
    }

    /// Whether any contact is compliant, or any that may be found.
    pub(crate) fn has_compliance(&self) -> bool {
        self.has_compliance
    }

    /// The rows of all constraints.
    pub(crate) fn constraint_rows(&self) -> &[usize] {
        &self.constraint_rows
    }

    pub(crate) fn is_constraint(&self, row: usize) -> bool {
        self.is_constraint[row]
    }

    /// A number that a row shares with the other rows of its constraint, or of its contact and friction.
    pub(crate) fn element_of(&self, row: usize) -> usize {
        self.element_of[row]
    }
}
