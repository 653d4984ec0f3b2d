//! How a model's rows and coordinates belong together. It never changes.

use std::ops::Range;

use dalembert_system::{Bound, Description};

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

pub(crate) struct Topology {
    seats: Vec<Seat>,
    seat_of_rate: Vec<Seat>,
    quaternions: Vec<usize>,
    gaps: Gaps,
    friction_of: Vec<Option<usize>>,
    given_frictions: Vec<usize>,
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

        let (mut friction_of, mut given_frictions) = (vec![None; description.contacts.len()], Vec::new());
        let mut element_of: Vec<usize> = (0..description.rows.len()).collect();
        let mut is_constraint = vec![false; description.rows.len()];
        for constraint in &description.constraints {
            element_of[constraint.rows.clone()].fill(constraint.rows.start);
            is_constraint[constraint.rows.clone()].fill(true);
        }
        for (index, friction) in description.frictions.iter().enumerate() {
            let element = match friction.bound {
                Bound::Coulomb { contact, .. } => {
                    friction_of[contact] = Some(index);
                    description.contacts[contact].row
                }
                Bound::Given => {
                    given_frictions.push(index);
                    friction.rows.start
                }
            };
            element_of[friction.rows.clone()].fill(element);
        }
        let constraint_rows = description.constraints.iter().flat_map(|each| each.rows.clone()).collect();
        Self {
            seats,
            seat_of_rate,
            quaternions,
            gaps: Gaps::new(description),
            friction_of,
            given_frictions,
            constraint_rows,
            element_of,
            is_constraint,
        }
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

    pub(super) fn friction_of(&self, contact: usize) -> Option<usize> {
        self.friction_of[contact]
    }

    /// The frictions with a given bound, ascending, which is the order of their bounds among the terms.
    pub(crate) fn given_frictions(&self) -> &[usize] {
        &self.given_frictions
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
