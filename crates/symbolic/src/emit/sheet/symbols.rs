//! The symbols that the equations are written in.

use dalembert_expr::{Expr, Kind, Node};

use super::{Claim, Name, Sheet, Stage, listed};
use crate::lowering::Rows;
use crate::variables::{acceleration, parameter, position, rate, state, time, work};
use crate::vector::Mat3;

impl Sheet<'_> {
    pub(super) fn declare_variables(&mut self) {
        let description = self.description;
        let (mut positions, mut rates) = (Vec::new(), Vec::new());
        for coordinate in &description.coordinates {
            let name = Name::of(&coordinate.name);
            if coordinate.is_orientation() {
                positions.extend(["w", "x", "y", "z"].map(|part| part_of(&name, "q", "q", part)));
                let spins = ["x", "y", "z"].map(|axis| part_of(&name, "w", "\\omega", axis));
                self.directions.extend(["x", "y", "z"].map(|axis| name.sub(&Name::new(axis, axis))));
                self.accelerations.extend(spins.iter().map(|spin| spin.dot(1)));
                rates.extend(spins);
            } else {
                rates.push(name.dot(1));
                self.accelerations.push(name.dot(2));
                self.directions.push(name.clone());
                positions.push(name);
            }
        }
        let parameters: Vec<Name> = description.parameters.iter().map(|entry| Name::of(&entry.name)).collect();
        let states: Vec<Name> = description.states.iter().map(|entry| Name::of(&entry.name)).collect();
        self.name_rows();
        let forces: Vec<Name> = self.rows.iter().map(|row| Name::new("lambda", "\\lambda").sub(row)).collect();

        self.heading("Symbols");
        self.declare_all("Parameters", &parameters, parameter, Stage::Parameter);
        self.declare_all("Time", &[Name::new("t", "t")], |_| time(), Stage::Position);
        self.declare_all("Positions", &positions, position, Stage::Position);
        self.declare_all("States", &states, state, Stage::Position);
        self.declare_all("Rates", &rates, rate, Stage::Rate);
        self.declare_all("Accelerations", &self.accelerations.clone(), acceleration, Stage::Acceleration);
        self.declare_all("Forces", &forces, Rows::force, Stage::Force);
        self.declare(work(), &Name::new("energy_work", "\\mathrm{energy.work}"), Stage::Position);
        self.variables = [positions, rates, states].concat();
    }

    /// The outputs, which come last, are left out: they have lines of their own.
    pub(super) fn hint_at_definitions(&mut self) {
        let definitions = &self.equations.definitions;
        for (name, value) in &definitions[..definitions.len() - self.model.outputs.len()] {
            let value = self.readable(*value);
            // The graph merges a number in front with those of the definition's users.
            let (number, core) = match value.unsigned().node() {
                Node::Mul(a, b) if let Some(number) = a.as_constant() => (number, b),
                _ => (1.0, value.unsigned()),
            };
            if !(core.is_fixed() || core.depends_on(Kind::Position) || core.depends_on(Kind::Rate)) {
                self.meanings.whole.insert(core.unsigned());
            }
            self.hints.push((if value.is_negated() { -number } else { number }, core, Name::of(name)));
        }
    }

    fn declare_all(&mut self, what: &str, names: &[Name], input: fn(usize) -> Expr, stage: Stage) {
        let symbols: Vec<usize> =
            names.iter().enumerate().map(|(i, name)| self.declare(input(i), name, stage)).collect();
        if !symbols.is_empty() {
            self.note([words![what, ": "], listed(symbols)].concat());
        }
    }

    /// A row is named after its element, with a number if there are several.
    fn name_rows(&mut self) {
        let description = self.description;
        self.rows = vec![Name::default(); description.rows.len()];
        let constraints = description.constraints.iter().map(|entry| (entry.name.clone(), entry.rows.clone()));
        let contacts = description.contacts.iter().map(|entry| (entry.name.clone(), entry.row..entry.row + 1));
        let frictions = description.frictions.iter().map(|entry| (format!("{}.slip", entry.name), entry.rows.clone()));
        for (name, rows) in constraints.chain(contacts).chain(frictions) {
            for (number, row) in (1..).zip(rows.clone()) {
                self.rows[row] = Name::label(&if rows.len() > 1 { format!("{name}.{number}") } else { name.clone() });
            }
        }
    }

    /// For each orientation, its matrix and the rate of its quaternion.
    pub(super) fn orientations(&mut self) {
        let (mut first, mut rates) = (0, 0);
        for coordinate in &self.description.coordinates {
            if coordinate.is_orientation() {
                if self.meanings.rotations.is_empty() {
                    self.heading("Orientations");
                }
                self.orientation(&coordinate.name, first, rates);
            }
            first += coordinate.initial.len();
            rates += coordinate.initial.len().min(3);
        }
    }

    fn orientation(&mut self, name: &str, first: usize, first_rate: usize) {
        let quaternion = [0, 1, 2, 3].map(|i| position(first + i));
        let spin = listed((0..3).map(|i| self.symbol(rate(first_rate + i))));
        let parts = listed(quaternion.map(|part| self.symbol(part)));
        self.note(
            [
                words![name, " is the unit quaternion "],
                parts,
                words![", which turns at "],
                spin,
                words![" in its own axes."],
            ]
            .concat(),
        );
        for i in first..first + 4 {
            self.define(&self.variables[i].dot(1), self.first_order()[i]);
        }
        self.note(words!["Its matrix, from its own axes to its parent's:"]);
        // The lines for the entries use copies of the quaternion's parts, or they would be written as themselves.
        let copies = quaternion.map(|part| {
            let copy = Expr::fresh();
            self.meanings.symbols.insert(copy, self.meanings.symbols[&part]);
            copy
        });
        let entries: Vec<Expr> = Mat3::of_quaternion(quaternion).entries().collect();
        for (i, value) in Mat3::of_quaternion(copies).entries().enumerate() {
            let axes = format!("{}{}", ["x", "y", "z"][i / 3], ["x", "y", "z"][i % 3]);
            let symbol = self.declare(entries[i], &Name::of(name).sub(&Name::new(&axes, &axes)), Stage::Position);
            self.line(symbol, Claim::Defines, vec![[value, Expr::ONE]]);
        }
        self.meanings.rotations.push(std::array::from_fn(|i| entries[i]));
    }

    /// The rate with this index, just after an impact.
    pub(super) fn rate_after(&self, index: usize) -> Expr {
        Expr::input(Kind::Rate, self.description.layout.rates + index)
    }
}

/// `R_qw` in text, and q with the subscripts R and w in LaTeX.
fn part_of(orientation: &Name, text: &str, latex: &str, part: &str) -> Name {
    let written = orientation.sub(&Name::new(&format!("{text}{part}"), ""));
    Name::new("", latex).sub(orientation).sub(&Name::new(part, part)).spelled_as(&written)
}
