//! The values of the guards at one state.

use std::ops::Deref;

use dalembert_system::{Description, Gap};

use crate::linear::norm;

/// The outputs of [`Kernel::Guards`](dalembert_system::Kernel::Guards).
pub(crate) struct Guards<'a, Values = Vec<f64>> {
    description: &'a Description,
    constants: &'a [f64],
    values: Values,
}

impl<'a, Values: Deref<Target = [f64]>> Guards<'a, Values> {
    pub(crate) fn new(description: &'a Description, constants: &'a [f64], values: Values) -> Self {
        Self { description, constants, values }
    }

    #[inline]
    pub(crate) fn gap(&self, contact: usize) -> f64 {
        match self.description.contacts[contact].gap {
            Gap::Guard(guard) => self.values[guard],
            Gap::Spheres { centres, reach } => distance(&self.values, centres) - self.constants[reach],
        }
    }

    /// Each contact's gap.
    pub(crate) fn gaps(&self) -> impl Iterator<Item = f64> {
        (0..self.description.contacts.len()).map(|contact| self.gap(contact))
    }
}

impl<Values: Deref<Target = [f64]>> Deref for Guards<'_, Values> {
    type Target = [f64];

    fn deref(&self) -> &[f64] {
        &self.values
    }
}

/// Between two points that start at these indices.
#[inline]
pub(crate) fn distance(values: &[f64], [first, second]: [usize; 2]) -> f64 {
    norm(&std::array::from_fn::<f64, 3, _>(|axis| values[first + axis] - values[second + axis]))
}
