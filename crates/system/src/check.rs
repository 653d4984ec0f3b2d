//! Bounds on the constants, which hold for whatever parameters a run is given.

use serde::{Deserialize, Serialize};

use crate::{Diagnostic, Place, Severity, Slot};

/// A bound on a constant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Check {
    /// The constant.
    pub value: Slot,
    /// What it must be.
    pub must_be: Requirement,
    /// What it is, to start a sentence: "the mass of `bob`".
    pub subject: String,
    /// Whether breaking it is an error or a warning.
    pub severity: Severity,
    /// Where the value is written.
    pub place: Place,
}

/// What a [`Check`] asks, beyond a finite value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Requirement {
    /// Any number.
    Finite,
    /// 0 or more.
    NotNegative,
    /// More than 0.
    Positive,
    /// From 0 to 1.
    Fraction,
    /// 0 but for rounding. It is the relative change in a table's point since the table was made.
    Unchanged,
    /// Exactly 0. It is the change in a parameter that has shaped the equations.
    BuiltIn,
    /// More than 0. It is the weight that presses a slider on its rail.
    Pressing,
}

impl Requirement {
    /// Whether the parameters that it depends on were used up in deriving the model.
    pub fn forbids_change(self) -> bool {
        matches!(self, Self::Unchanged | Self::BuiltIn)
    }

    /// Whether a value meets it.
    #[inline]
    pub fn admits(self, value: f64) -> bool {
        value.is_finite()
            & match self {
                Self::Finite => true,
                Self::NotNegative => value >= 0.0,
                Self::Positive | Self::Pressing => value > 0.0,
                Self::Fraction => (0.0..=1.0).contains(&value),
                Self::Unchanged => value.abs() <= 1e-12,
                Self::BuiltIn => value == 0.0,
            }
    }
}

impl Check {
    /// What to say of a value that it does not admit, which is written as `shown`.
    pub fn fault(&self, shown: &str) -> Diagnostic {
        let verb = if self.severity == Severity::Error { "must" } else { "should" };
        let outside =
            |range| Diagnostic::error(format!("{} is {shown}", self.subject)).remedy(format!("it {verb} be {range}"));
        let fault = match self.must_be {
            Requirement::Finite => outside("a finite number"),
            Requirement::NotNegative => outside("0 or more"),
            Requirement::Positive => outside("above 0"),
            Requirement::Fraction => outside("from 0 to 1"),
            Requirement::Pressing => {
                Diagnostic::error(format!("{} is {shown}, so there is no dry friction", self.subject)).remedy(
                    "give the model `gravity` with a part across the rail, or give the friction a `normal_force`",
                )
            }
            Requirement::Unchanged => {
                Diagnostic::error(format!("{} would move, but a table is made only once", self.subject))
                    .remedy("change the parameter in the model file, or take it out of the table: `h * shape(x / w)`")
            }
            Requirement::BuiltIn => {
                Diagnostic::error(format!("{} has shaped the equations, so it cannot change", self.subject))
                    .remedy("change it in the model file or with `--set`, and derive the model again for each value")
            }
        };
        Diagnostic { severity: self.severity, ..fault.at(&self.place) }
    }
}
