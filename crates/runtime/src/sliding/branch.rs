//! Switches and lookups, treated alike: each is a frozen input that holds while its guard is in a range.

use dalembert_system::{Description, Layout, Place};

/// A frozen input that picks a branch of the equations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Branch {
    Switch(usize),
    Lookup(usize),
}

impl Branch {
    /// The name and place of what it belongs to.
    pub(crate) fn subject(self, description: &Description) -> (&str, &Place) {
        match self {
            Self::Switch(index) => (&description.switches[index].name, &description.switches[index].place),
            Self::Lookup(index) => (&description.lookups[index].name, &description.lookups[index].place),
        }
    }

    pub(super) fn all(layout: Layout) -> impl Iterator<Item = Self> {
        (0..layout.switches).map(Self::Switch).chain((0..layout.pieces).map(Self::Lookup))
    }

    /// The branch at this index among the inputs.
    pub(super) fn at(input: usize, layout: Layout) -> Self {
        let index = input - layout.switch_range().start;
        index.checked_sub(layout.switches).map_or(Self::Switch(index), Self::Lookup)
    }

    pub(super) fn input(self, layout: Layout) -> usize {
        match self {
            Self::Switch(index) => layout.switch_range().start + index,
            Self::Lookup(index) => layout.piece_range().start + index,
        }
    }

    pub(super) fn guard(self, description: &Description) -> usize {
        match self {
            Self::Switch(index) => description.switches[index].guard,
            Self::Lookup(index) => description.lookups[index].guard,
        }
    }

    pub(super) fn is_structural(self, description: &Description) -> bool {
        match self {
            Self::Switch(index) => description.switches[index].structural,
            Self::Lookup(index) => description.lookups[index].structural,
        }
    }

    /// The values of the guard between which this frozen input holds.
    pub(super) fn range(self, description: &Description, frozen: f64) -> (f64, f64) {
        match self {
            Self::Switch(_) if frozen > 0.0 => (0.0, f64::INFINITY),
            Self::Switch(_) if frozen < 0.0 => (f64::NEG_INFINITY, 0.0),
            Self::Switch(_) => (0.0, 0.0),
            Self::Lookup(index) => description.tables[description.lookups[index].table].piece(frozen),
        }
    }

    /// The value of the guard, nearest to this one, at which the branch changes: zero, or a point of the table.
    pub(super) fn level_near(self, description: &Description, value: f64) -> f64 {
        let (start, end) = self.range(description, value);
        if value - start <= end - value { start } else { end }
    }

    /// The frozen input that holds where the guard has this value.
    pub(super) fn frozen_at(self, value: f64) -> f64 {
        match self {
            Self::Switch(_) if value != 0.0 => value.signum(),
            _ => value,
        }
    }

    /// The frozen input that holds just above (1) or just below (−1) a level.
    pub(super) fn frozen_beside(self, description: &Description, level: f64, side: f64) -> f64 {
        if let Self::Switch(_) = self {
            return side;
        }
        // A periodic table's points are rounded, so the least step from one may not reach the next piece.
        let mut step = f64::EPSILON * level.abs().max(f64::MIN_POSITIVE.sqrt());
        while step.is_finite() && self.side_of(description, level + side * step, level) != side {
            step *= 2.0;
        }
        level + side * step
    }

    /// The side of a level on which this frozen input holds; 0 for a sign that is 0.
    pub(super) fn side_of(self, description: &Description, frozen: f64, level: f64) -> f64 {
        match self {
            Self::Switch(_) => frozen,
            Self::Lookup(_) => {
                let (start, end) = self.range(description, frozen);
                if (start - level).abs() < (end - level).abs() { 1.0 } else { -1.0 }
            }
        }
    }
}
