//! The impact map: the balances of momentum and of the Hamiltonian.

use dalembert_expr::{Expr, Substitution};
use dalembert_system::Bound;

use super::rows::{Gradients, along};
use super::{Claim, Name, Products, Sheet, Stage, Word, listed};
use crate::variables::rate;

impl Sheet<'_> {
    pub(super) fn impacts(&mut self, gradients: &Gradients, [kinetic, potential]: [Expr; 2]) {
        if self.description.contacts.is_empty() {
            return;
        }
        let (equations, layout) = (self.equations, self.description.layout);
        let mut impulses: Vec<Expr> = self.rows.iter().map(|_| Expr::fresh()).collect();
        // Friction with a given normal force is finite, so it has no time to act.
        for friction in self.description.frictions.iter().filter(|friction| friction.bound == Bound::Given) {
            impulses[friction.rows.clone()].fill(Expr::ZERO);
        }
        let rates_after: Vec<usize> = (0..layout.rates)
            .map(|i| self.declare(self.rate_after(i), &self.variables[layout.positions + i].after(), Stage::Rate))
            .collect();
        let impulse_symbols: Vec<usize> = (0..impulses.len())
            .filter(|&row| !impulses[row].is_zero())
            .map(|row| {
                self.declare(impulses[row], &Name::new("impulse", "\\Lambda").sub(&self.rows[row]), Stage::Force)
            })
            .collect();
        self.heading("Impacts");
        self.note([words!["Rates after: "], listed(rates_after)].concat());
        self.note([words!["Impulses: "], listed(impulse_symbols)].concat());

        self.note(words!["The momenta and the Hamiltonian, before and after:"]);
        let momenta = self.directions.iter().map(|direction| Name::new("p", "p").sub(direction));
        let names: Vec<Name> = momenta.chain([Name::new("H", "H")]).collect();
        let values: Vec<Expr> =
            equations.momentum().into_iter().chain([equations.hamiltonian]).map(|value| self.readable(value)).collect();
        let mut later = Substitution::new((0..layout.rates).map(|i| (rate(i), self.rate_after(i))));
        let mut shown = values.clone();
        if equations.hamiltonian == equations.kinetic + equations.potential {
            shown[layout.rates] = kinetic + potential;
        }
        let before: Vec<Expr> = names.iter().zip(shown).map(|(name, value)| self.define(name, value)).collect();
        let after: Vec<Expr> =
            names.iter().zip(&values).map(|(name, &value)| self.define(&name.after(), later.of(value))).collect();
        let change = |i: usize| vec![[after[i], Expr::ONE], [-before[i], Expr::ONE]];

        self.note(words![
            Word::Claim("Each line called impact is 0. "),
            "Momentum balances, where a contact that takes no part has no impulse:"
        ]);
        for (i, pushes) in self.by_rate(gradients, 0, |row| -impulses[row]).into_iter().enumerate() {
            self.balance(&self.directions[i].clone(), [change(i), pushes].concat());
        }
        self.note(words![
            "With restitution 1 and no friction, so does the Hamiltonian. The root with no impulse is not the impact."
        ]);
        let work = equations.rows.iter().zip(&impulses).map(|(row, &impulse)| [row.offset, impulse]);
        self.balance(&Name::new("energy", "H"), change(layout.rates).into_iter().chain(work).collect());
        self.rebounds(gradients);
        if self.constraint_rows() > 0 {
            self.note(words![Word::Claim("Each line called holds is 0. "), "The constraints hold afterwards:"]);
        }
        for (row, gradient) in gradients.iter().enumerate().take(self.constraint_rows()) {
            let symbol = self.symbols.add(&self.row_name("holds", row));
            self.line(symbol, Claim::Zero, along(gradient, |i| self.rate_after(i), equations.rows[row].offset));
        }
    }

    fn balance(&mut self, of: &Name, products: Products) {
        let symbol = self.symbols.add(&Name::label("impact").sub(of));
        self.line(symbol, Claim::Zero, products);
    }

    /// Newton's law, for each contact that may not be elastic.
    fn rebounds(&mut self, gradients: &Gradients) {
        let contacts =
            self.description.contacts.iter().map(|contact| (contact.row, self.constant(contact.restitution)));
        let inelastic: Vec<(usize, Expr)> = contacts.filter(|&(_, restitution)| restitution != Expr::ONE).collect();
        if !inelastic.is_empty() {
            self.note(words![
                "With another restitution, the struck contact's line below is 0 in place of that balance."
            ]);
        }
        let rubs = self.description.frictions.iter().any(|friction| friction.bound != Bound::Given);
        if rubs || !(self.description.quadratic || inelastic.is_empty()) {
            self.note(words![
                "With friction, or a kinetic energy that is not quadratic, a run follows the impulse as it grows,"
            ]);
            self.note(words![
                "until the contact has given back the square of the restitution times the energy that it took."
            ]);
        }
        for (row, restitution) in inelastic {
            let offset = (1.0 + restitution) * self.equations.rows[row].offset;
            let products = along(&gradients[row], |i| self.rate_after(i) + restitution * rate(i), offset);
            let symbol = self.symbols.add(&self.row_name("rebound", row));
            self.line(symbol, Claim::Zero, products);
        }
    }
}
