//! The values of the guards at one state.

use std::ops::Deref;

use dalembert_system::Gap;

use super::Topology;

/// The outputs of [`Kernel::Guards`](dalembert_system::Kernel::Guards).
pub(crate) struct Guards<'a, Values = Vec<f64>> {
    gaps: &'a [Gap],
    constants: &'a [f64],
    values: Values,
}

impl<'a, Values: Deref<Target = [f64]>> Guards<'a, Values> {
    pub(crate) fn new(topology: &'a Topology, constants: &'a [f64], values: Values) -> Self {
        Self { gaps: topology.gaps(), constants, values }
    }

    #[inline]
    pub(crate) fn gap(&self, contact: usize) -> f64 {
        match self.gaps[contact] {
            Gap::Guard(guard) => self.values[guard],
            Gap::Spheres { centres, reach } => distance(&self.values, centres) - self.constants[reach],
        }
    }

    /// Each contact's gap.
    pub(crate) fn gaps(&self) -> impl Iterator<Item = f64> {
        (0..self.gaps.len()).map(|contact| self.gap(contact))
    }

    /// Calls `visit(contact, gap)` in ascending order, but passes over the pairs of spheres whose gap is wider than
    /// both `width` and the sum of their radii. Most are, and their squared distance shows it.
    #[inline]
    pub(crate) fn each_near(&self, width: f64, mut visit: impl FnMut(usize, f64)) {
        let values = &self.values[..];
        for (contact, &gap) in self.gaps.iter().enumerate() {
            if let Gap::Spheres { centres, reach } = gap {
                let reach = self.constants[reach];
                let bound = reach + if width > reach { width } else { reach };
                if squared_distance(values, centres) > bound * bound {
                    continue;
                }
            }
            visit(contact, self.gap(contact));
        }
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
pub(crate) fn distance(values: &[f64], centres: [usize; 2]) -> f64 {
    squared_distance(values, centres).sqrt()
}

#[inline]
fn squared_distance(values: &[f64], [first, second]: [usize; 2]) -> f64 {
    let (first, second) = (&values[first..first + 3], &values[second..second + 3]);
    let [x, y, z] = std::array::from_fn(|axis| first[axis] - second[axis]);
    x * x + y * y + z * z
}
