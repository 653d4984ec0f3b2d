//! Equations in some states and one parameter, and their solution by Newton's method.

use dalembert_system::Diagnostic;
use nalgebra::{Complex, DMatrix, DVector};

/// Singular values below this share of the largest belong to directions in which nothing changes.
const NEUTRAL: f64 = 1e-9;

/// The equations, linearised at a guess. The unknowns are dimensionless, and the parameter is the last.
#[derive(Clone)]
pub(in crate::analysis) struct Local {
    pub(in crate::analysis) residual: DVector<f64>,
    pub(in crate::analysis) jacobian: DMatrix<f64>,
    /// What each unknown changes of the *place*: the first state as a chart has it, and then the parameter.
    pub(in crate::analysis) frame: DMatrix<f64>,
    /// The eigenvalues or multipliers, each with how fast it makes a disturbance grow. The fastest is first.
    pub(in crate::analysis) spectrum: Vec<(Complex<f64>, f64)>,
    /// What is discrete about it, such as its events.
    pub(in crate::analysis) pattern: Vec<i64>,
}

pub(in crate::analysis) trait Equations {
    /// Some states and the parameter.
    type Guess: Clone;

    /// It may note in the guess what it finds there.
    fn linearize(&self, guess: &mut Self::Guess) -> Result<Local, Diagnostic>;

    /// A guess that has been linearised, moved by a change of the unknowns.
    fn moved(&self, guess: &Self::Guess, change: &DVector<f64>) -> Result<Self::Guess, Diagnostic>;

    /// A residual that is as good as none, and one that will do if the steps make no more headway.
    fn goals(&self) -> [f64; 2];
}

#[derive(Clone)]
pub(in crate::analysis) struct Solution<G> {
    pub(in crate::analysis) guess: G,
    pub(in crate::analysis) local: Local,
}

impl Local {
    /// The Jacobian, with one more equation: that the place does not change along `normal`.
    pub(super) fn bordered(&self, normal: &DVector<f64>) -> DMatrix<f64> {
        let last = self.jacobian.nrows();
        let mut matrix = self.jacobian.clone().insert_row(last, 0.0);
        matrix.row_mut(last).copy_from(&normal.tr_mul(&self.frame));
        matrix
    }

    /// The normal that holds the parameter.
    pub(in crate::analysis) fn along_parameter(&self) -> DVector<f64> {
        DVector::from_fn(self.frame.nrows(), |index, _| f64::from(index + 1 == self.frame.nrows()))
    }

    /// The least change of the unknowns that makes the residuals `change`, and goes this far along `normal`.
    pub(super) fn solve(
        &self,
        normal: Option<&DVector<f64>>,
        change: DVector<f64>,
        distance: f64,
    ) -> Option<DVector<f64>> {
        let least = |matrix: DMatrix<f64>, right: &DVector<f64>| {
            let parts = matrix.try_svd(true, true, f64::EPSILON, 10_000)?;
            parts.solve(right, NEUTRAL * parts.singular_values.max()).ok()
        };
        match normal {
            Some(normal) => least(self.bordered(normal), &change.push(distance)),
            None if change.is_empty() => Some(DVector::zeros(1)),
            None => least(self.jacobian.columns(0, change.len()).into(), &change).map(|found| found.push(0.0)),
        }
    }
}

/// Why there is no solution: an error on the way, or the last guess.
pub(in crate::analysis) enum Miss<G> {
    Failed(Diagnostic),
    Short(Box<Solution<G>>),
}

/// Keeps the place in the plane at right angles to `normal`; with none, it keeps the parameter. With `patience` it takes
/// that many steps, and shortens those that make things worse.
pub(in crate::analysis) fn solve<E: Equations>(
    equations: &E,
    mut guess: E::Guess,
    normal: Option<&DVector<f64>>,
    patience: usize,
) -> Result<Solution<E::Guess>, Miss<E::Guess>> {
    let local = equations.linearize(&mut guess).map_err(Miss::Failed)?;
    let (mut best, [goal, enough]) = (Solution { guess, local }, equations.goals());
    for _ in 0..patience {
        let size = best.local.residual.norm();
        let Some(change) = best.local.solve(normal, -&best.local.residual, 0.0).filter(|_| size > goal) else { break };
        let longest = change.amax().max(1.0).recip();
        let better = (0..if size <= enough { 1 } else { patience / 4 }).find_map(|halvings| {
            let mut guess = equations.moved(&best.guess, &(&change * longest * 0.5_f64.powi(halvings as i32))).ok()?;
            let local = equations.linearize(&mut guess).ok()?;
            (local.residual.norm() < size).then_some(Solution { guess, local })
        });
        let Some(better) = better else { break };
        best = better;
        if size <= enough && best.local.residual.norm() > 0.5 * size {
            break;
        }
    }
    if best.local.residual.norm() <= enough { Ok(best) } else { Err(Miss::Short(best.into())) }
}
