//! Finds the first instant within a step at which the mode ends.
//!
//! The contract of a guard, a smooth function that is positive while the mode holds:
//!
//! - It fires only on the way down, and only once it is below zero by more than its noise. The event is then put at
//!   its zero, on the far side.
//! - A guard may start at zero, or a little below, as a gap does after an impact. If it rises it fires at its next
//!   zero, however soon. If it never rises it fires where it has sunk by its noise, so that time always advances.
//! - It may cross any number of times within a step. Each stretch of the step is sampled at seven points and shortened
//!   until a polynomial through them shows that no crossing hides between; free flight thus cannot outrun it.

mod clearance;
mod curve;
mod dense;
mod examine;
mod function;
mod indicators;
mod locate;
mod nearby;
mod root;
mod scanner;
mod shapes;
mod stretch;

pub(crate) use clearance::Clearance;
pub(crate) use dense::Dense;
pub(crate) use function::Cause;
pub(crate) use indicators::Indicators;
pub(crate) use locate::Hit;
pub(crate) use scanner::{Lost, Scanner};
