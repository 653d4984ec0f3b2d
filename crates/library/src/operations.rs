//! The equations of motion as plain arithmetic, for another tool to build its own expressions from.

use dalembert_runtime::listed;
use dalembert_runtime::system::{Diagnostic, Quantity};
use dalembert_symbolic::emit::operations::{self, Listing};

use crate::{Error, Model, Options};

/// One step of [`Operations`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Operation {
    /// A number.
    Number(f64),
    /// One of the time, the positions, the rates, the states and the parameters, counted from 0 in that order.
    Argument(usize),
    /// A function of earlier steps, which are given by their indices. It is `neg`, `add`, `sub`, `mul`, `div`, `pow`,
    /// `floor`, `select` (the second operand if the first is 0 or more, and else the third), or a smooth function of
    /// the model format, such as `sin` or `atan2`.
    Call(&'static str, Vec<usize>),
}

/// The motion with every contact open. The accelerations are the first unknowns of `matrix` · x = `right_side`.
///
/// Each parameter is an argument of its own, even one that the model defines from others.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Operations {
    /// In the order in which they are worked out. The other fields give values as indices of these.
    pub steps: Vec<Operation>,
    /// The row, the column and the value of each entry that is not zero. With none, it is the identity.
    pub matrix: Vec<(usize, usize, usize)>,
    /// One for each rate, and then one for each equation of the constraints.
    pub right_side: Vec<usize>,
    /// The time derivative of each of [`Model::states`].
    pub state_rates: Vec<usize>,
    /// The parameters that have shaped the equations or a table. With any other values for these, the result is wrong.
    pub fixed: Vec<String>,
}

impl Model {
    /// Its equations as operations. It refuses what [`Model::batch`] does, and constraints that are redundant.
    pub fn operations(&self) -> Result<Operations, Error> {
        let description = &self.system.description;
        Quantity::Accelerations.check_function(&self.system).map_err(Error::input)?;
        let Listing { operations, matrix, right_side, state_rates, fixed } =
            operations::list(&self.origin()?.read).map_err(Error::inputs)?;
        let rates = description.layout.rates;
        if right_side.len() > rates {
            let check = self.check(&Options::new())?;
            if right_side.len() - rates > rates - check.degrees_of_freedom {
                let names = listed(check.redundant_in.iter().map(String::as_str));
                let error = Diagnostic::error(format!(
                    "the equations of `{}` have no inverse, since {names} has redundant rows",
                    self.name()
                ));
                return Err(Error::input(error.remedy(
                    "state only the independent conditions: for example, use a ball joint in place of a hinge",
                )));
            }
        }
        let step = |operation| match operation {
            operations::Operation::Number(value) => Operation::Number(value),
            operations::Operation::Argument(index) => Operation::Argument(index),
            operations::Operation::Call(name, operands) => Operation::Call(name, operands),
        };
        let fixed = fixed.into_iter().map(|index| description.parameters[index].name.clone()).collect();
        Ok(Operations { steps: operations.into_iter().map(step).collect(), matrix, right_side, state_rates, fixed })
    }
}
