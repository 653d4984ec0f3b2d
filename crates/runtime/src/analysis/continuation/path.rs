//! A point of a branch, and the steps from it to others.

use dalembert_system::Diagnostic;
use nalgebra::DVector;

use super::newton::{self, Equations, Local, Miss, Solution};

/// The steps of Newton's method that a good prediction needs at most.
const PATIENCE: usize = 8;

/// Equations whose solutions form curves.
pub(in crate::analysis) trait Curve: Equations {
    /// Whether its spectrum is of multipliers, and not of eigenvalues.
    const HAS_MULTIPLIERS: bool;

    /// The parameter's.
    fn value(&self, guess: &Self::Guess) -> f64;

    /// The unit of the parameter among the unknowns.
    fn unit(&self) -> f64;

    /// A growth below this may be none.
    fn margin(&self) -> f64;

    /// How the place differs from one guess to another.
    fn difference(&self, from: &Self::Guess, to: &Self::Guess) -> DVector<f64>;

    /// The same states, with this very value of the parameter.
    fn with_value(&self, guess: &Self::Guess, value: f64) -> Result<Self::Guess, Diagnostic>;

    /// A guess with another value, past a place at which the branch has a corner.
    fn leap(&self, guess: &Self::Guess, value: f64) -> Result<Self::Guess, Diagnostic> {
        self.with_value(guess, value)
    }

    /// The same solution in a form that suits the steps from it better, if there is one.
    fn tidied(&self, _guess: &Self::Guess) -> Option<Self::Guess> {
        None
    }
}

pub(super) struct Point<C: Curve> {
    pub(super) solution: Solution<C::Guess>,
    /// Along the branch: the change of the unknowns, and that of the place, which has unit length.
    tangent: DVector<f64>,
    pub(super) heading: DVector<f64>,
}

impl<C: Curve> Clone for Point<C> {
    fn clone(&self) -> Self {
        Self { solution: self.solution.clone(), tangent: self.tangent.clone(), heading: self.heading.clone() }
    }
}

impl<C: Curve> Point<C> {
    /// Its branch goes on in the way that is most like `heading`.
    pub(super) fn new(solution: Solution<C::Guess>, heading: &DVector<f64>) -> Result<Self, Miss<C::Guess>> {
        let zeros = DVector::zeros(solution.local.residual.len());
        match solution.local.solve(Some(heading), zeros, 1.0).filter(|tangent| tangent.norm() > 0.0) {
            Some(tangent) => Ok(Self::along(solution, tangent)),
            None => Err(Miss::Short(solution.into())),
        }
    }

    /// Its branch goes on along this change of the unknowns.
    pub(super) fn along(solution: Solution<C::Guess>, tangent: DVector<f64>) -> Self {
        let heading = &solution.local.frame * &tangent;
        Self { solution, tangent: tangent / heading.norm(), heading: heading.normalize() }
    }

    pub(super) fn guess(&self) -> &C::Guess {
        &self.solution.guess
    }

    pub(super) fn local(&self) -> &Local {
        &self.solution.local
    }

    /// How fast the parameter changes along the branch.
    pub(super) fn climb(&self) -> f64 {
        self.heading[self.heading.len() - 1]
    }

    /// How far ahead another point lies.
    pub(super) fn distance_to(&self, curve: &C, other: &Self) -> f64 {
        curve.difference(self.guess(), other.guess()).dot(&self.heading)
    }

    /// The point that lies this far ahead: Keller's step in pseudo-arclength.
    pub(super) fn ahead(&self, curve: &C, distance: f64) -> Result<Self, Miss<C::Guess>> {
        let guess = curve.moved(self.guess(), &(&self.tangent * distance)).map_err(Miss::Failed)?;
        Self::new(newton::solve(curve, guess, Some(&self.heading), PATIENCE)?, &self.heading)
    }

    /// The point with this value of the parameter, which lies about this far ahead.
    pub(super) fn landing(&self, curve: &C, distance: f64, value: f64) -> Result<Self, Miss<C::Guess>> {
        // The prediction stops a little short, since the value may be the last that the model allows.
        let guess = curve.moved(self.guess(), &(&self.tangent * distance * (1.0 - 1e-9)));
        let guess = guess.and_then(|guess| curve.with_value(&guess, value)).map_err(Miss::Failed)?;
        Self::new(newton::solve(curve, guess, None, PATIENCE)?, &self.heading)
    }

    /// See [`Curve::tidied`].
    pub(super) fn tidied(self, curve: &C) -> Self {
        let solution = curve.tidied(self.guess()).and_then(|guess| newton::solve(curve, guess, None, PATIENCE).ok());
        solution.and_then(|solution| Self::new(solution, &self.heading).ok()).unwrap_or(self)
    }
}
