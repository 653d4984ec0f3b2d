//! The first stage: the terms of M·a = f + Gᵀ·λ at one state.

mod mass;
mod pole;

use dalembert_system::{Description, Diagnostic, Kernel, Severity};

pub(crate) use mass::{MassMatrix, NEARLY_SINGULAR};
pub(crate) use pole::{Pole, TOO_NEAR};

use crate::phrases::{UNDEFINED, coordinate_of_rate};
use crate::state::State;
pub(crate) use crate::state::{RowBuffer, Rows};

/// Room for the [`Equations`], sized once.
#[derive(Clone)]
pub(crate) struct Evaluator {
    terms: Vec<f64>,
    rows: RowBuffer,
    mass: MassMatrix,
}

/// The kernels' outputs at one state, with M factored.
#[derive(Clone, Copy)]
pub(crate) struct Equations<'a> {
    pub(crate) state: &'a State,
    pub(crate) rows: Rows<'a>,
    pub(crate) mass: &'a MassMatrix,
    pub(crate) terms: Terms<'a>,
}

impl Evaluator {
    pub(crate) fn new(description: &Description) -> Self {
        let terms = vec![0.0; description.outputs(Kernel::Terms)];
        Self { terms, rows: RowBuffer::new(description), mass: MassMatrix::new(description) }
    }

    /// Only these rows.
    pub(crate) fn rows_at<'a>(&'a mut self, state: &'a State, rows: &[usize]) -> Rows<'a> {
        self.rows.at(state, rows)
    }

    /// With these rows, which must include the constraints'. The model must have [`Kernel::Terms`].
    pub(crate) fn at<'a>(&'a mut self, state: &'a State, rows: &[usize]) -> Result<Equations<'a>, NoInertia> {
        self.unfactored(state, rows);
        let (rows, terms) = (self.rows.latest(state), Terms::new(state, &self.terms));
        match self.mass.factor(terms.mass_entries(), &rows) {
            Ok(()) => Ok(Equations { state, rows, mass: &self.mass, terms }),
            Err(rate) => Err(NoInertia { rate }),
        }
    }

    /// The same, with M left as it was last factored.
    pub(crate) fn unfactored<'a>(&'a mut self, state: &'a State, rows: &[usize]) -> (Terms<'a>, Rows<'a>) {
        self.terms.resize(state.topology().term_count(), 0.0);
        state.evaluate_into(Kernel::Terms, &mut self.terms);
        (Terms::new(state, &self.terms), self.rows.at(state, rows))
    }

    /// As it was last factored.
    pub(crate) fn mass(&self) -> &MassMatrix {
        &self.mass
    }

    /// The last equations, for an owner that has not changed the state since.
    pub(crate) fn latest<'a>(&'a self, state: &'a State) -> Equations<'a> {
        Equations { state, rows: self.rows.latest(state), mass: &self.mass, terms: Terms::new(state, &self.terms) }
    }
}

/// The outputs of [`Kernel::Terms`], or their derivatives.
#[derive(Clone, Copy)]
pub(crate) struct Terms<'a> {
    state: &'a State,
    values: &'a [f64],
}

impl<'a> Terms<'a> {
    pub(crate) fn new(state: &'a State, values: &'a [f64]) -> Self {
        Self { state, values }
    }

    /// `[q̇, f, ż, power]`
    pub(crate) fn derivative(&self) -> &'a [f64] {
        &self.values[..self.state.integrated().len()]
    }

    /// The generalised force f.
    pub(crate) fn force(&self) -> &'a [f64] {
        &self.values[self.state.layout().positions..][..self.state.layout().rates]
    }

    pub(crate) fn mass_entries(&self) -> &'a [f64] {
        &self.values[self.state.integrated().len()..][..self.state.description().mass_entries.len()]
    }

    fn bounds(&self, friction: usize) -> &'a [f64] {
        &self.values[self.state.topology().bounds_of(friction)..]
    }

    /// The most that a friction with a given bound holds at rest.
    pub(crate) fn static_friction(&self, friction: usize) -> f64 {
        self.bounds(friction)[0]
    }

    /// Its force when it slides at the present speed.
    pub(crate) fn kinetic_friction(&self, friction: usize) -> f64 {
        self.bounds(friction)[1]
    }
}

/// The mass matrix is singular, or has no value.
#[derive(Clone, Copy, Debug)]
pub(crate) struct NoInertia {
    rate: usize,
}

impl NoInertia {
    pub(crate) fn explain(self, state: &State) -> Diagnostic {
        let coordinate = coordinate_of_rate(state.description(), self.rate);
        let name = &coordinate.name;
        let diagnostic = if state.evaluate(Kernel::Terms).iter().any(|term| !term.is_finite()) {
            Diagnostic::error(format!("the equation of motion of `{name}` has no value")).remedy(UNDEFINED)
        } else if let Some(pole) = Pole::at(state) {
            return pole.explain(state, Severity::Error, "");
        } else {
            Diagnostic::error(format!("the mass matrix is singular: `{name}` moves no mass or inertia of its own"))
                .remedy(
                    "give a body that it moves a mass or an inertia, or tie it to another coordinate with a constraint",
                )
        };
        diagnostic.at(&coordinate.place)
    }
}
