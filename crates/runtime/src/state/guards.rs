//! The values of the guards at one state.

use std::ops::Deref;

use dalembert_system::{Description, Gap, Kernel};

use super::State;
use crate::linear::larger;

/// Where the contacts' gaps come from, packed for the passes over all that are rigid.
#[derive(Clone)]
pub(crate) struct Gaps {
    all: Vec<Gap>,
    /// (contact, guard) for those that are guards.
    guarded: Vec<(usize, usize)>,
    /// The contact and the two centres of each pair of spheres, and the distinct slots of their reaches.
    pairs: Vec<[u32; 3]>,
    reaches: Vec<usize>,
    /// How many outputs the guards have, and the poses.
    counts: [usize; 2],
}

impl Gaps {
    pub(super) fn new(description: &Description) -> Self {
        let all = description.contacts.iter().map(|contact| contact.gap).collect();
        let counts = [Kernel::Guards, Kernel::Poses].map(|kernel| description.outputs(kernel));
        let mut gaps = Self { all, guarded: Vec::new(), pairs: Vec::new(), reaches: Vec::new(), counts };
        gaps.watch(|contact| description.contacts[contact].law.compliance.is_none());
        gaps
    }

    pub(super) fn add(&mut self, gap: Gap) {
        self.all.push(gap);
    }

    /// Makes the passes take in the derived contacts that are rigid, and no others.
    pub(super) fn watch(&mut self, is_rigid: impl Fn(usize) -> bool) {
        let Self { all, guarded, pairs, reaches, .. } = self;
        guarded.clear();
        pairs.clear();
        for (contact, &gap) in all.iter().enumerate().filter(|&(contact, _)| is_rigid(contact)) {
            match gap {
                Gap::Guard(guard) => guarded.push((contact, guard)),
                Gap::Spheres { centres: [first, second], reach } => {
                    pairs.push([contact, first, second].map(|index| index as u32));
                    reaches.push(reach);
                }
                Gap::Point(_) => {}
            }
        }
        reaches.sort_unstable();
        reaches.dedup();
    }

    /// Where the poses start among the values of [`Guards`].
    #[inline]
    pub(crate) fn first_pose(&self) -> usize {
        self.counts[0]
    }

    #[inline]
    pub(crate) fn value_count(&self) -> usize {
        self.counts[0] + self.counts[1]
    }

    #[inline]
    pub(crate) fn of(&self, contact: usize) -> Gap {
        self.all[contact]
    }
}

/// The outputs of [`Kernel::Guards`], and then those of [`Kernel::Poses`].
pub(crate) struct Guards<'a, Values = Vec<f64>> {
    state: &'a State,
    values: Values,
}

impl<'a, Values: Deref<Target = [f64]>> Guards<'a, Values> {
    pub(crate) fn new(state: &'a State, values: Values) -> Self {
        Self { state, values }
    }

    #[inline]
    pub(crate) fn poses(&self) -> &[f64] {
        let gaps = self.state.topology().gaps();
        &self.values[gaps.first_pose()..gaps.value_count()]
    }

    /// Infinite for a vacant point.
    #[inline]
    pub(crate) fn gap(&self, contact: usize) -> f64 {
        match self.state.topology().gaps().of(contact) {
            Gap::Guard(guard) => self.values[guard],
            Gap::Spheres { centres, reach } => distance(&self.values, centres) - self.state.constants()[reach],
            Gap::Point(index) => match (self.state.points().point(index), self.state.world()) {
                (point, Some(world)) if !point.is_vacant => point.touch(world, self.poses()).gap,
                _ => f64::INFINITY,
            },
        }
    }

    /// Each rigid contact, with its gap.
    pub(crate) fn gaps(&self) -> impl Iterator<Item = (usize, f64)> {
        self.state.activity().rigid().map(|contact| (contact, self.gap(contact)))
    }

    /// Calls `visit(contact, gap)` for the rigid contacts, in no order. It may pass over a pair of spheres whose gap is wider than both `width`
    /// and the sum of their radii. Most are, and it takes no square root to see it.
    #[inline]
    pub(crate) fn each_near(&self, width: f64, mut visit: impl FnMut(usize, f64)) {
        let (Gaps { guarded, pairs, reaches, .. }, values) = (self.state.topology().gaps(), &self.values[..]);
        for &(contact, guard) in guarded {
            visit(contact, values[guard]);
        }
        let reach = reaches.iter().fold(0.0, |most, &slot| larger(self.state.constants()[slot], most));
        let bound = (reach + larger(width, reach)).powi(2);
        for &[contact, first, second] in pairs {
            let square = squared_distance(values, [first as usize, second as usize]);
            if square <= bound || square.is_nan() {
                visit(contact as usize, self.gap(contact as usize));
            }
        }
        let points = self.state.points().near_at(self.state.time()).flat_map(|near| &near.contacts);
        for contact in points.copied().filter(|&contact| self.state.activity().is_rigid(contact)) {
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
