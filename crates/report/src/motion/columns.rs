//! The columns that the keys hold: some of the model's, and the angles of their orientations.

use dalembert_system::{Column, Description, Role};

use crate::pictures::angles::{Angles, orientations};

/// Besides those of the model's plots.
const MOST: usize = 500;

pub(crate) struct Columns {
    /// The first is the time.
    pub all: Vec<Column>,
    /// The model's own, ascending.
    chosen: Vec<usize>,
    /// Each with the first of its quaternion's columns.
    angles: Vec<(usize, Angles)>,
}

impl Columns {
    pub(super) fn new(description: &Description) -> Self {
        let columns = &description.columns;
        let mut chosen = Vec::from_iter(0..columns.len());
        chosen.sort_by_key(|&column| !matches!(columns[column].role, Role::Time | Role::Output | Role::Energy));
        chosen.truncate(MOST);
        chosen.extend(description.plots.iter().flat_map(|plot| plot.y.iter().chain([&plot.x])));
        chosen.sort_unstable();
        chosen.dedup();
        let (mut all, mut angles) = (Vec::from_iter(chosen.iter().map(|&it| columns[it].clone())), Vec::new());
        for (name, first) in orientations(description).filter(|(_, first)| chosen.binary_search(first).is_ok()) {
            let names = Angles::NAMES.map(|angle| format!("{name}.{angle}"));
            if names.iter().all(|name| description.column(name).is_none()) {
                all.extend(names.map(|name| Column { name, unit: "rad".into(), ..columns[first].clone() }));
                angles.push((first, Angles::default()));
            }
        }
        Self { all, chosen, angles }
    }

    /// How many of the model's own it has.
    pub(crate) fn own_count(&self) -> usize {
        self.chosen.len()
    }

    /// Writes their values, from those of all the model's columns.
    pub(super) fn read(&mut self, row: &[f64], values: &mut Vec<f64>) {
        values.clear();
        values.extend(self.chosen.iter().map(|&column| row[column]));
        values.extend(
            self.angles.iter_mut().flat_map(|(first, angles)| angles.next([0, 1, 2, 3].map(|i| row[*first + i]))),
        );
    }
}
