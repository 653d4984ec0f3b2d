//! Constraints, contacts and friction.

use dalembert_expr::Expr;
use dalembert_system::{Bound, Constraint, Friction, Kernel, Role};

use super::{Claim, Name, Products, Sheet, Word, listed};
use crate::lowering::Rows;
use crate::variables::{acceleration, rate};

/// For each row, its entries as they are to be written, by the index of their rate.
pub(super) type Gradients = Vec<Vec<(usize, Expr)>>;

/// The entries of a row, each times a value for its rate, and one more term.
pub(super) fn along(gradient: &[(usize, Expr)], value: impl Fn(usize) -> Expr, rest: Expr) -> Products {
    gradient.iter().map(|&(index, entry)| [entry, value(index)]).chain([[rest, Expr::ONE]]).collect()
}

impl<'a> Sheet<'a> {
    pub(super) fn row_name(&self, word: &str, row: usize) -> Name {
        Name::new(word, &format!("\\mathrm{{{word}}}")).sub(&self.rows[row])
    }

    pub(super) fn constraints(&mut self) {
        if self.constraint_rows() > 0 {
            self.heading("Constraints");
            self.note(words![
                Word::Claim("Each line called constraint is 0. "),
                "Each is followed by its derivative that binds the accelerations."
            ]);
        }
        for constraint in self.description.constraints.iter().filter(|constraint| !constraint.rows.is_empty()) {
            let forces = listed(constraint.rows.clone().map(|row| self.symbol(Rows::force(row))));
            self.note([words![constraint.name.as_str(), ", held by "], forces, words![":"]].concat());
            for row in constraint.rows.clone() {
                let (equation, name) = (&self.equations.rows[row], self.row_name("constraint", row));
                let (value, order) = match constraint.holonomic {
                    true => (vec![[equation.value, Expr::ONE]], 2),
                    false => (along(&equation.gradient, rate, equation.offset), 1),
                };
                let symbols = [self.symbols.add(&name), self.symbols.add(&name.dot(order))];
                self.line(symbols[0], Claim::Zero, value);
                self.line(symbols[1], Claim::Zero, along(&equation.gradient, acceleration, equation.bias));
            }
            self.force_in_the_world(constraint);
        }
    }

    /// Of a pin or a rolling contact.
    fn force_in_the_world(&mut self, constraint: &Constraint) {
        for axis in ["x", "y", "z"] {
            let name = format!("{}.f{axis}", constraint.name);
            let column = self.description.column(&name).filter(|&i| self.description.columns[i].role == Role::Channel);
            let value = column.map(|column| self.equations.outputs(Kernel::Outputs)[column]);
            if let Some(value) = value.filter(|value| !value.is_zero()) {
                self.define(&Name::new("F", "F").sub(&Name::label(&constraint.name)).sub(&Name::label(axis)), value);
            }
        }
    }

    /// `pushed` has the symbol for the sum of their forces on each rate.
    pub(super) fn contacts(&mut self, pushed: &[Option<usize>]) -> Gradients {
        let description = self.description;
        let mut gradients: Gradients = self.equations.rows.iter().map(|row| row.gradient.clone()).collect();
        if let Some(first) = description.contacts.first() {
            self.heading("Contacts");
            let force = self.symbol(Rows::force(first.row));
            self.note(words![
                "Each gap stays at or above 0. Its force (",
                force,
                " and so on) is 0 while it is open, and never negative."
            ]);
            self.note(words!["G is the gap's gradient; entries that are 0 are left out."]);
        }
        for contact in &description.contacts {
            self.define(&self.row_name("gap", contact.row), self.equations.rows[contact.row].value);
            self.name_gradient(contact.row, &mut gradients);
        }
        if !description.frictions.is_empty() {
            self.heading("Friction");
            self.note(words!["At rest, the force is what keeps the slip at 0, up to the limit. In sliding it opposes the slip, at the limit."]);
        }
        let mut given = self.given_bounds().chunks(2);
        for friction in &description.frictions {
            self.friction(friction, &mut gradients, &mut given);
        }
        if pushed.iter().any(Option::is_some) {
            self.heading("Forces of contacts and friction");
        }
        let sums = self.by_rate(&gradients, self.constraint_rows(), Rows::force);
        for (symbol, sum) in pushed.iter().zip(sums).filter_map(|(symbol, sum)| Some(((*symbol)?, sum))) {
            self.line(symbol, Claim::Defines, sum);
        }
        gradients
    }

    /// Gᵀ times a value for each row, from the row `first` on.
    pub(super) fn by_rate(&self, gradients: &Gradients, first: usize, value: impl Fn(usize) -> Expr) -> Vec<Products> {
        let mut sums = vec![Products::new(); self.directions.len()];
        for (row, gradient) in gradients.iter().enumerate().skip(first) {
            gradient.iter().for_each(|&(rate, entry)| sums[rate].push([entry, value(row)]));
        }
        sums
    }

    fn name_gradient(&mut self, row: usize, gradients: &mut Gradients) {
        for (rate, entry) in &mut gradients[row] {
            *entry = self.define(&Name::new("G", "G").sub(&self.rows[row]).sub(&self.directions[*rate]), *entry);
        }
    }

    fn friction(&mut self, friction: &Friction, gradients: &mut Gradients, given: &mut std::slice::Chunks<Expr>) {
        let forces = listed(friction.rows.clone().map(|row| self.symbol(Rows::force(row))));
        self.note([words![friction.name.as_str(), ", with the force "], forces, words![":"]].concat());
        let named = |word: &str| Name::label(word).sub(&Name::label(&friction.name));
        for (number, row) in (1..).zip(friction.rows.clone()) {
            self.name_gradient(row, gradients);
            let name = if friction.rows.len() > 1 {
                named("slip").sub(&Name::label(&format!("{number}")))
            } else {
                named("slip")
            };
            let symbol = self.symbols.add(&name);
            self.line(symbol, Claim::Defines, along(&gradients[row], rate, self.equations.rows[row].offset));
        }
        if let Bound::Coulomb { contact, coefficient } = friction.bound {
            self.define(
                &named("limit"),
                self.constant(coefficient) * Rows::force(self.description.contacts[contact].row),
            );
        } else {
            for (word, &bound) in ["limit.at.rest", "limit.sliding"].into_iter().zip(given.next().unwrap_or_default()) {
                self.define(&named(word), bound);
            }
        }
    }

    /// For each friction with a bound of its own, that at rest and that in sliding.
    fn given_bounds(&self) -> &'a [Expr] {
        let count = 2 * self.description.frictions.iter().filter(|friction| friction.bound == Bound::Given).count();
        let terms = self.equations.outputs(Kernel::Terms);
        &terms[terms.len() - count..]
    }
}
