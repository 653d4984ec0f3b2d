//! The names of a model's variables and rows.

use dalembert_system::Description;

use super::Name;

pub(super) struct Notation {
    /// The name of each position, rate and state.
    pub(super) variables: Vec<Name>,
    /// For each rate, the name of its acceleration.
    pub(super) accelerations: Vec<Name>,
    /// For each rate, the subscript of what belongs to it.
    pub(super) directions: Vec<Name>,
    /// For each row, its subscript.
    pub(super) rows: Vec<Name>,
}

impl Notation {
    pub(super) fn new(description: &Description) -> Self {
        let (mut accelerations, mut directions) = (Vec::new(), Vec::new());
        let (mut positions, mut rates) = (Vec::new(), Vec::new());
        for coordinate in &description.coordinates {
            let name = Name::of(&coordinate.name);
            if coordinate.is_orientation() {
                positions.extend(["w", "x", "y", "z"].map(|part| part_of(&name, "q", "q", part)));
                let spins = ["x", "y", "z"].map(|axis| part_of(&name, "w", "\\omega", axis));
                directions.extend(["x", "y", "z"].map(|axis| name.sub(&Name::new(axis, axis))));
                accelerations.extend(spins.iter().map(|spin| spin.dot(1)));
                rates.extend(spins);
            } else {
                rates.push(name.dot(1));
                accelerations.push(name.dot(2));
                directions.push(name.clone());
                positions.push(name);
            }
        }
        let states = description.states.iter().map(|entry| Name::of(&entry.name)).collect();
        Self { variables: [positions, rates, states].concat(), accelerations, directions, rows: row_names(description) }
    }

    pub(super) fn of_row(&self, word: &str, row: usize) -> Name {
        Name::new(word, &format!("\\mathrm{{{word}}}")).sub(&self.rows[row])
    }
}

/// A row is named after its element, with a number if there are several.
fn row_names(description: &Description) -> Vec<Name> {
    let mut names = vec![Name::default(); description.rows.len()];
    let constraints = description.constraints.iter().map(|entry| (entry.name.clone(), entry.rows.clone()));
    let contacts = description.contacts.iter().map(|entry| (entry.name.clone(), entry.row..entry.row + 1));
    let frictions = description.frictions.iter().map(|entry| (format!("{}.slip", entry.name), entry.rows.clone()));
    for (name, rows) in constraints.chain(contacts).chain(frictions) {
        for (number, row) in (1..).zip(rows.clone()) {
            names[row] = Name::label(&if rows.len() > 1 { format!("{name}.{number}") } else { name.clone() });
        }
    }
    let collisions = &description.collisions;
    for (set, member) in collisions.sets.iter().flat_map(|set| set.members.iter().map(move |member| (set, member))) {
        // A member's name leaves out the parts that hold its set.
        let part = &set.name[..set.name.rfind('.').map_or(0, |dot| dot + 1)];
        let rows = collisions.colliders[member.collider].twist.into_iter().zip(["fx", "fy", "fz", "mx", "my", "mz"]);
        for (row, load) in rows.filter_map(|(row, load)| Some((row?, load))) {
            names[row] = Name::label(&format!("{part}{}.{load}", member.name));
        }
    }
    names
}

/// `R_qw` in text, and q with the subscripts R and w in LaTeX.
fn part_of(orientation: &Name, text: &str, latex: &str, part: &str) -> Name {
    let written = orientation.sub(&Name::new(&format!("{text}{part}"), ""));
    Name::new("", latex).sub(orientation).sub(&Name::new(part, part)).spelled_as(&written)
}
