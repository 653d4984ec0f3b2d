//! The names of a model's variables and rows.

use dalembert_expr::Map;
use dalembert_system::Description;

use super::Name;
use super::lexicon::Lexicon;

pub(super) struct Notation {
    /// The name of each position, rate and state.
    pub(super) variables: Vec<Name>,
    /// For each rate, the name of its acceleration.
    pub(super) accelerations: Vec<Name>,
    /// For each rate, the subscript of what belongs to it.
    pub(super) directions: Vec<Name>,
    /// For each row, its subscript.
    pub(super) rows: Vec<Name>,
    /// For each row, the name of its force.
    pub(super) forces: Vec<Name>,
}

impl Notation {
    pub(super) fn new(description: &Description, lexicon: &Lexicon) -> Self {
        let (mut accelerations, mut directions) = (Vec::new(), Vec::new());
        let (mut positions, mut rates) = (Vec::new(), Vec::new());
        for coordinate in &description.coordinates {
            let name = lexicon.name(&coordinate.name);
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
        let states = description.states.iter().map(|entry| lexicon.name(&entry.name)).collect();
        let rows = row_names(description);
        let mut forces = Vec::from_iter(rows.iter().map(|row| Name::new("lambda", "\\lambda").sub(row)));
        for row in description.frictions.iter().flat_map(|friction| friction.rows.clone()) {
            forces[row] = Name::new("lambda", "F").sub(&rows[row]);
        }
        Self { variables: [positions, rates, states].concat(), accelerations, directions, rows, forces }
    }

    pub(super) fn of_row(&self, word: &str, row: usize) -> Name {
        Name::new(word, &format!("\\mathrm{{{word}}}")).sub(&self.rows[row])
    }
}

/// The name of each row in plain text.
pub(in crate::emit) fn row_identifiers(description: &Description) -> Vec<String> {
    row_names(description).into_iter().map(Name::into_text).collect()
}

/// A row is named after its element, with a number if there are several.
fn row_names(description: &Description) -> Vec<Name> {
    let mut names = vec![Name::default(); description.rows.len()];
    let short = shortened(&Vec::from_iter(description.contacts.iter().map(|entry| entry.name.as_str())));
    let constraints = description.constraints.iter().map(|entry| (entry.name.as_str(), "", entry.rows.clone()));
    let contacts = description.contacts.iter().map(|entry| (entry.name.as_str(), "", entry.row..entry.row + 1));
    let frictions = description.frictions.iter().map(|entry| (entry.name.as_str(), ".slip", entry.rows.clone()));
    for (name, word, rows) in constraints.chain(contacts).chain(frictions) {
        for (number, row) in (1..).zip(rows.clone()) {
            let number = if rows.len() > 1 { format!(".{number}") } else { String::new() };
            let shown = Name::label(&format!("{}{number}", short.get(name).map_or(name, String::as_str)));
            names[row] = shown.spelled_as(&Name::label(&format!("{name}{word}{number}")));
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

/// A typeset pair of frames is known by the parts of its name in which the pairs differ: `ground.tip.world` is `tip`.
fn shortened<'a>(names: &[&'a str]) -> Map<&'a str, String> {
    let split = |name: &'a str| Vec::from_iter(name.split('.'));
    let pairs = Vec::from_iter(names.iter().map(|name| split(name)).filter(|parts| parts.len() == 3));
    let short = |parts: &[&str]| {
        let differs = |place: usize| pairs.iter().any(|other| other[0] == parts[0] && other[place] != parts[place]);
        let own = Vec::from_iter((1..3).filter(|&place| differs(place)).map(|place| parts[place]));
        if own.is_empty() { parts[0].to_owned() } else { own.join(".") }
    };
    let all = Vec::from_iter(
        names
            .iter()
            .map(|&name| (name, split(name)))
            .map(|(name, parts)| (name, if parts.len() == 3 { short(&parts) } else { name.to_owned() })),
    );
    all.iter().filter(|(_, own)| all.iter().filter(|other| other.1 == *own).count() == 1).cloned().collect()
}

/// `R_qw` in text, and q with the subscripts R and w in LaTeX.
fn part_of(orientation: &Name, text: &str, latex: &str, part: &str) -> Name {
    let written = orientation.sub(&Name::new(&format!("{text}{part}"), ""));
    Name::new("", latex).sub(orientation).sub(&Name::new(part, part)).spelled_as(&written)
}
