//! The force of a compliant contact, after Hunt and Crossley.

use dalembert_system::Compliance;

use super::State;
use super::number::{Number, Varied};

/// A pressed contact at one state.
pub(super) struct Spring<T> {
    /// Along its row. Past the end of the contact, where only the stages of a step go, it pulls, so that it is smooth.
    pub(super) force: T,
    pub(super) energy: T,
    /// The rate at which its damping, and any drive that moves it, add energy.
    pub(super) power: T,
}

impl<T: Number> Spring<T> {
    /// `row` has the outputs of the contact's row.
    pub(super) fn new(state: &State, contact: usize, row: Varied, inputs: Varied, constants: Varied) -> Self {
        let (description, first_rate) = (state.description(), state.layout().rate_range().start);
        let contact = &description.contacts[contact];
        let Compliance { stiffness, exponent, damping } = contact.law.compliance.expect("only such are pressed");
        let (depth, offset, exponent) = (-row.get::<T>(0), row.get::<T>(1), constants.get::<T>(exponent));
        let entries = description.rows[contact.row].rates.iter().zip(3..);
        let speed = entries.fold(offset, |sum, (rate, at)| sum + row.get::<T>(at) * inputs.get(first_rate + rate));

        let elastic = constants.get::<T>(stiffness) * odd_power(depth, exponent);
        let factor = T::of(1.0) - constants.get::<T>(damping) * speed;
        let force = if factor.value() > 0.0 { elastic * factor } else { T::of(0.0) };
        Self {
            force,
            energy: elastic * depth / (exponent + T::of(1.0)),
            power: (force - elastic) * speed - force * offset,
        }
    }
}

/// sign(x)·|x|ⁿ
fn odd_power<T: Number>(x: T, n: T) -> T {
    let (sign, size, fixed) = (T::of(x.value().signum()), x.value().abs(), n.value());
    if size == 0.0 {
        return if fixed == 1.0 { x } else { T::of(0.0) };
    }
    // The last factor is 1, and has the derivative by n.
    sign * (sign * x).powf(fixed) * (T::of(1.0) + (n - T::of(fixed)) * T::of(size.ln()))
}
