//! The values of the guards at one state.

use std::ops::Deref;

use dalembert_system::{Description, Gap};

use crate::linear::larger;

/// Where the contacts' gaps come from, packed for the passes over all of them.
pub(crate) struct Gaps {
    all: Vec<Gap>,
    /// (contact, guard) for those that are guards.
    guarded: Vec<(usize, usize)>,
    /// The contact and the two centres of each pair of spheres, and the distinct slots of their reaches.
    pairs: Vec<[u32; 3]>,
    reaches: Vec<usize>,
}

impl Gaps {
    pub(super) fn new(description: &Description) -> Self {
        let all: Vec<Gap> = description.contacts.iter().map(|contact| contact.gap).collect();
        let (mut guarded, mut pairs, mut reaches) = (Vec::new(), Vec::new(), Vec::new());
        for (contact, &gap) in all.iter().enumerate() {
            match gap {
                Gap::Guard(guard) => guarded.push((contact, guard)),
                Gap::Spheres { centres: [first, second], reach } => {
                    pairs.push([contact, first, second].map(|index| index as u32));
                    reaches.push(reach);
                }
            }
        }
        reaches.sort_unstable();
        reaches.dedup();
        Self { all, guarded, pairs, reaches }
    }

    #[inline]
    pub(crate) fn of(&self, contact: usize) -> Gap {
        self.all[contact]
    }
}

/// The outputs of [`Kernel::Guards`](dalembert_system::Kernel::Guards).
pub(crate) struct Guards<'a, Values = Vec<f64>> {
    gaps: &'a Gaps,
    constants: &'a [f64],
    values: Values,
}

impl<'a, Values: Deref<Target = [f64]>> Guards<'a, Values> {
    pub(crate) fn new(gaps: &'a Gaps, constants: &'a [f64], values: Values) -> Self {
        Self { gaps, constants, values }
    }

    #[inline]
    pub(crate) fn gap(&self, contact: usize) -> f64 {
        match self.gaps.of(contact) {
            Gap::Guard(guard) => self.values[guard],
            Gap::Spheres { centres, reach } => distance(&self.values, centres) - self.constants[reach],
        }
    }

    /// Each contact's gap.
    pub(crate) fn gaps(&self) -> impl Iterator<Item = f64> {
        (0..self.gaps.all.len()).map(|contact| self.gap(contact))
    }

    /// Calls `visit(contact, gap)` in no order. It may pass over a pair of spheres whose gap is wider than both `width`
    /// and the sum of their radii. Most are, and it takes no square root to see it.
    #[inline]
    pub(crate) fn each_near(&self, width: f64, mut visit: impl FnMut(usize, f64)) {
        let (Gaps { guarded, pairs, reaches, .. }, values) = (self.gaps, &self.values[..]);
        for &(contact, guard) in guarded {
            visit(contact, values[guard]);
        }
        let reach = reaches.iter().fold(0.0, |most, &slot| larger(self.constants[slot], most));
        let bound = (reach + larger(width, reach)).powi(2);
        for &[contact, first, second] in pairs {
            let square = squared_distance(values, [first as usize, second as usize]);
            if square <= bound || square.is_nan() {
                visit(contact as usize, self.gap(contact as usize));
            }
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
