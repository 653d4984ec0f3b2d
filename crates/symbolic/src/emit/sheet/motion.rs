//! Energies, the equations of motion, states, events and outputs.

use dalembert_expr::Expr;
use dalembert_system::{Kernel, Trigger};

use super::{Claim, Name, Products, Sheet, Stage, Word};
use crate::lowering::Rows;
use crate::variables::acceleration;

impl<'a> Sheet<'a> {
    /// Begins with the rates of the positions, a value for each rate, and the rates of the states.
    pub(super) fn first_order(&self) -> &'a [Expr] {
        let terms = self.equations.outputs(Kernel::Terms);
        if terms.is_empty() { self.equations.outputs(Kernel::Derivative) } else { terms }
    }

    /// Gives T and V, as they are to be written.
    pub(super) fn energies(&mut self) -> [Expr; 2] {
        self.heading("Kinetic and potential energy");
        [("T", self.equations.kinetic), ("V", self.equations.potential)]
            .map(|(name, value)| self.define(&Name::new(name, name), value))
    }

    /// The rows of constraints, which come first.
    pub(super) fn constraint_rows(&self) -> usize {
        self.description.constraints.last().map_or(0, |last| last.rows.end)
    }

    /// Gives, for each rate, the symbol for the force of contacts and friction on it, if they have any.
    pub(super) fn motion(&mut self) -> Vec<Option<usize>> {
        let (equations, first_contact) = (self.equations, self.constraint_rows());
        let mut lines = if equations.forces.is_empty() { self.solved() } else { self.balanced() };
        let mut pushed = vec![None; lines.len()];
        for (row, equation) in equations.rows.iter().enumerate() {
            for &(rate, entry) in &equation.gradient {
                if row < first_contact {
                    lines[rate].push([-entry, Rows::force(row)]);
                } else if pushed[rate].is_none() {
                    let name = Name::new("Q", "Q").sub(&self.directions[rate]);
                    pushed[rate] = Some(self.declare(Expr::fresh(), &name, Stage::Force));
                }
            }
        }
        self.heading("Equations of motion");
        self.note(match pushed.iter().flatten().next() {
            Some(&first) => words![
                Word::Claim("Each line called eom is 0 in free motion, and otherwise equals its Q. "),
                "The forces of contacts and friction (",
                first,
                " and so on) are given below."
            ],
            None if equations.forces.is_empty() => {
                words![Word::Claim("Each line called eom is 0. "), "They are solved for the accelerations."]
            }
            None => words![Word::Claim("Each line called eom is 0.")],
        });
        for (rate, products) in lines.into_iter().enumerate() {
            let symbol = self.symbols.add(&Name::new("eom", "\\mathrm{eom}").sub(&self.directions[rate]));
            self.line(symbol, pushed[rate].map_or(Claim::Zero, Claim::Equals), products);
        }
        pushed
    }

    /// M·a − f.
    fn balanced(&mut self) -> Vec<Products> {
        let mut lines = vec![Products::new(); self.directions.len()];
        for (&(row, column), &entry) in self.description.mass_entries.iter().zip(&self.equations.mass) {
            lines[row].push([entry, acceleration(column)]);
            if row != column {
                lines[column].push([entry, acceleration(row)]);
            }
            let name = Name::new("M", "M").sub(&self.directions[column]).sub(&self.directions[row]);
            let entry = self.readable(entry);
            self.hints.push((1.0, entry, name));
        }
        lines.iter_mut().zip(&self.equations.forces).for_each(|(line, &force)| line.push([-force, Expr::ONE]));
        lines
    }

    /// a − M⁻¹·f, for a large tree, whose M would be larger than all else.
    fn solved(&self) -> Vec<Products> {
        let layout = self.description.layout;
        let values = self.first_order()[layout.positions..][..layout.rates].iter().enumerate();
        values.map(|(rate, &value)| vec![[acceleration(rate), Expr::ONE], [-value, Expr::ONE]]).collect()
    }

    pub(super) fn states(&mut self) {
        let layout = self.description.layout;
        if layout.states > 0 {
            self.heading("Rates of the states");
        }
        for index in layout.positions + layout.rates..self.variables.len() {
            self.define(&self.variables[index].dot(1), self.first_order()[index]);
        }
    }

    pub(super) fn events(&mut self) {
        if !self.description.events.is_empty() {
            self.heading("Events");
        }
        for (index, event) in self.description.events.iter().enumerate() {
            let label = Name::label(&event.name);
            let named = |word: &str| Name::new(word, &format!("\\mathrm{{{word}}}")).sub(&label);
            let (word, value, [before, after]) = match event.trigger {
                Trigger::Every(period) => ("every", self.constant(period), [" fires at each multiple of ", ""]),
                Trigger::Crossing { guard, rising, falling } => {
                    let way = if rising == falling {
                        " crosses 0"
                    } else if rising {
                        " rises through 0"
                    } else {
                        " falls through 0"
                    };
                    ("when", self.equations.outputs(Kernel::Guards)[guard], [" fires where ", way])
                }
            };
            let mut symbols = vec![self.symbols.add(&named(word))];
            let mut sentence = words![event.name.as_str(), before, symbols[0], after];
            for (number, &strict) in (1..).zip(&event.strict) {
                symbols.push(self.symbols.add(&named("condition").sub(&Name::label(&number.to_string()))));
                let lead = if number == 1 { ", if " } else { " and " };
                sentence.extend(words![lead, symbols[number], if strict { " is above 0" } else { " is at least 0" }]);
            }
            let sets = if event.targets.is_empty() { "" } else { " Its new values come from those before it." };
            sentence.extend(words![".", sets, if event.stop { " It ends the run." } else { "" }]);
            self.note(sentence);
            for &target in &event.targets {
                symbols.push(self.symbols.add(&self.variables[target - 1].after().sub(&label)));
            }
            for (symbol, &value) in
                symbols.into_iter().zip([value].iter().chain(self.equations.outputs(Kernel::Reset(index))))
            {
                self.line(symbol, Claim::Defines, vec![[value, Expr::ONE]]);
            }
        }
    }

    pub(super) fn outputs(&mut self) {
        if !self.model.outputs.is_empty() {
            self.heading("Outputs");
        }
        for output in &self.model.outputs {
            let (name, value) = &self.equations.definitions[output.index()];
            self.define(&Name::of(name), *value);
        }
    }
}
