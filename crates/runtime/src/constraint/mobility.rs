//! How freely the constraints let a mechanism move at one pose.

use super::Factored;

/// What the rank of the constraints' rows says at one pose. Contacts do not count.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Mobility {
    /// The rates, less the independent rows.
    pub degrees_of_freedom: usize,
    /// The rows that follow from the others.
    pub redundant_rows: usize,
    /// The constraints that those rows belong to. Others of the same loop would have done as well.
    pub redundant_in: Vec<String>,
}

impl Mobility {
    /// The rows that were factored must be those of the constraints.
    pub(crate) fn of(factored: &Factored) -> Self {
        let (description, rows) = (factored.equations.state.description(), factored.jacobian().rows());
        let mut is_redundant = vec![false; description.rows.len()];
        factored.dependents().iter().for_each(|&place| is_redundant[rows[place]] = true);
        let redundant = description.constraints.iter().filter(|it| is_redundant[it.rows.clone()].contains(&true));
        Self {
            degrees_of_freedom: description.layout.rates.saturating_sub(factored.pivots().len()),
            redundant_rows: factored.dependents().len(),
            redundant_in: redundant.map(|constraint| constraint.name.clone()).collect(),
        }
    }
}
