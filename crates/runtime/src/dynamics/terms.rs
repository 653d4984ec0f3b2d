//! The terms of M·a = f: evaluating them, finding them, and factoring M.

use dalembert_system::{Diagnostic, Kernel};

use super::Dynamics;
use crate::phrases::{UNDEFINED, coordinate_of_rate};

/// With less than this share of its inertia left, a rate has none but rounding.
const SINGULAR: f64 = 1e-14;

/// With less than this share, the constraints lend their directions some inertia, which keeps the solve accurate.
const NEARLY_SINGULAR: f64 = 1e-7;

impl Dynamics {
    /// Evaluates the terms and the involved rows, and factors M. Fails with a rate that has no inertia.
    pub(crate) fn load_terms(&mut self) -> Result<(), usize> {
        self.system.evaluate(Kernel::Terms, &self.inputs, &self.constants, &mut self.terms);
        self.load_involved_rows();
        self.fill_mass();
        if self.links.constraint_rows.is_empty() {
            return self.mass.factor(SINGULAR);
        }
        if self.stiffening.is_empty() {
            if self.mass.factor(NEARLY_SINGULAR).is_ok() {
                return Ok(());
            }
            self.fill_mass();
        }
        self.stiffen_mass();
        self.mass.factor(SINGULAR)
    }

    fn fill_mass(&mut self) {
        self.mass.clear();
        let values = &self.terms[self.layout.integrated_range().len()..];
        for (&(row, column), &value) in self.system.description.mass_entries.iter().zip(values) {
            self.mass.add(row, column, value);
        }
    }

    fn stiffen_mass(&mut self) {
        let inertia = Some(self.mass.largest_diagonal()).filter(|&inertia| inertia > 0.0).unwrap_or(1.0);
        self.stiffening.clear();
        for constraint in &self.system.description.constraints {
            let steepness = constraint.rows.clone().map(|row| self.rows.steepness(row)).fold(0.0, f64::max);
            let weight = if steepness > 1e-12 { inertia / (steepness * steepness) } else { 0.0 };
            for row in constraint.rows.clone() {
                self.stiffening.push(weight);
                for (count, (i, left)) in self.rows.gradient(row).enumerate() {
                    for (j, right) in self.rows.gradient(row).take(count + 1) {
                        self.mass.add(i, j, weight * left * right);
                    }
                }
            }
        }
    }

    /// The generalised force f, after [`Self::load_terms`].
    pub(crate) fn applied_force(&self) -> &[f64] {
        &self.terms[self.layout.positions..][..self.layout.rates]
    }

    /// Where a given friction's two bounds lie among the terms: what it holds at rest, and its size when sliding.
    pub(crate) fn given_bounds(&self, friction: usize) -> usize {
        let before = self.links.given.partition_point(|&other| other < friction);
        self.layout.integrated_range().len() + self.description().mass_entries.len() + 2 * before
    }

    /// The mass matrix, if the model has its terms.
    pub(crate) fn mass_matrix(&self) -> Option<Vec<Vec<f64>>> {
        let terms = self.evaluate(Kernel::Terms);
        let values = terms.get(self.layout.integrated_range().len()..)?;
        let mut matrix = vec![vec![0.0; self.layout.rates]; self.layout.rates];
        for (&(row, column), &value) in self.description().mass_entries.iter().zip(values) {
            (matrix[row][column], matrix[column][row]) = (value, value);
        }
        Some(matrix)
    }

    /// The error for a rate that [`Self::load_terms`] failed with.
    pub(crate) fn no_inertia(&self, rate: usize) -> Diagnostic {
        let coordinate = coordinate_of_rate(self.description(), rate);
        let name = &coordinate.name;
        let diagnostic = if self.terms.iter().any(|term| !term.is_finite()) {
            Diagnostic::error(format!("the equation of motion of `{name}` has no value")).remedy(UNDEFINED)
        } else {
            Diagnostic::error(format!("the mass matrix is singular: `{name}` moves no mass or inertia of its own"))
                .remedy(
                    "give a body that it moves a mass or an inertia, or tie it to another coordinate with a \
                     constraint; in place of three angles, use an `orientation`",
                )
        };
        diagnostic.at(&coordinate.place)
    }
}
