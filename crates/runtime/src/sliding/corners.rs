//! Finds the corners that a blend needs.
//!
//! Surfaces whose switches only add their effects need one corner each. Those whose switches multiply each other form a
//! group, with a corner for every combination of sides, weighted multilinearly (Alexander and Seidman).

use dalembert_system::Kernel;

use super::surface::Surface;
use super::{Branch, Point, Resolution};
use crate::state::{Blend, Corner};

/// The corners of a group double with each surface.
const LARGEST_GROUP: usize = 8;

/// Up to this many surfaces are one group if any of them multiply, even if only in an output.
const FEW: usize = 4;

/// Effects that add up to within this share of the values are additive but for rounding.
const ADDITIVE: f64 = 1e-11;

/// Products are looked for this share of the state's size away, where no factor happens to be zero.
const ASIDE: f64 = 1e-3;

/// `None` if too many surfaces multiply each other.
pub(super) fn blend(surfaces: &[Surface], point: Point, resolution: Resolution) -> Option<Blend> {
    let changes_beyond = |far: &mut dyn Iterator<Item = usize>| {
        let cross = |inputs: Vec<f64>, index: usize| {
            surfaces[index].inputs_on(-surfaces[index].near, point.with(&inputs), resolution)
        };
        let inputs = far.fold(point.inputs.to_vec(), cross);
        Vec::from_iter(
            point.frozen_range().map(|input| (input, inputs[input])).filter(|&(input, it)| it != point.inputs[input]),
        )
    };
    let singles: Vec<_> = (0..surfaces.len()).map(|index| changes_beyond(&mut [index].into_iter())).collect();
    let mut corners = Vec::new();
    for group in groups(&singles, point.with(&resolution.displaced(point, ASIDE))) {
        if group.len() > LARGEST_GROUP {
            return None;
        }
        for mask in 1..1_usize << group.len() {
            let sides: Vec<_> = group.iter().enumerate().map(|(bit, &index)| (index, mask >> bit & 1 == 1)).collect();
            let changes = match group[..] {
                [only] => singles[only].clone(),
                _ => changes_beyond(&mut sides.iter().filter(|side| side.1).map(|side| side.0)),
            };
            corners.push(Corner { changes, sides });
        }
    }
    let is_structural =
        |&(input, _): &(usize, f64)| Branch::at(input, point.layout()).is_structural(point.description());
    let is_structural = corners.iter().flat_map(|corner| &corner.changes).any(is_structural);
    Some(Blend::new(corners, is_structural))
}

/// Groups the surfaces, given what crossing each one changes.
fn groups(singles: &[Vec<(usize, f64)>], point: Point) -> Vec<Vec<usize>> {
    let count = singles.len();
    let apart = || (0..count).map(|index| vec![index]).collect();
    if count == 1 {
        return apart();
    }
    let description = point.description();
    let mut kernels = vec![if description.outputs(Kernel::Terms) > 0 { Kernel::Terms } else { Kernel::Derivative }];
    kernels.extend((0..description.blocks.len()).map(Kernel::Rows));
    if count <= FEW {
        // A switch of two others, such as the larger of two relays, shows in its guard.
        kernels.extend([Kernel::Outputs, Kernel::Guards]);
    }
    let beyond = |is_far: &dyn Fn(usize) -> bool| {
        let mut inputs = point.inputs.to_vec();
        let changes = (0..count).filter(|&index| is_far(index)).flat_map(|index| &singles[index]);
        changes.for_each(|&(input, value)| inputs[input] = value);
        Vec::from_iter(kernels.iter().flat_map(|&kernel| point.with(&inputs).evaluate(kernel)))
    };
    let (near, far) = (beyond(&|_| false), beyond(&|_| true));
    let alone: Vec<_> = (0..count).map(|only| beyond(&|index| index == only)).collect();
    let is_additive = |is_far: &dyn Fn(usize) -> bool| {
        let parts = Vec::from_iter((0..count).filter(|&index| is_far(index)).map(|index| &alone[index][..]));
        adds_up(&near, &parts, &beyond(is_far))
    };
    // Products that cancel with all on the far side, as in sign(a)·sign(b)·sign(c), show with about half.
    let halves = (0..=count.ilog2()).flat_map(|bit| [(bit, 0), (bit, 1)]);
    if is_additive(&|_| true) && { halves }.all(|(bit, half)| is_additive(&|index| index >> bit & 1 == half)) {
        return apart();
    } else if count <= FEW {
        return vec![(0..count).collect()];
    }

    let all_but: Vec<_> = (0..count).map(|left| beyond(&|index| index != left)).collect();
    let multiply = |a: usize, b: usize| {
        !is_additive(&|index| index == a || index == b)
            || !adds_up(&far, &[&all_but[a], &all_but[b]], &beyond(&|index| index != a && index != b))
    };
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for index in 0..count {
        let joined = groups.extract_if(.., |group| group.iter().any(|&other| multiply(other, index)));
        let group = joined.flatten().chain([index]).collect();
        groups.push(group);
    }
    groups
}

/// Whether `whole` differs from `origin` by the sum of what the parts do. What has no value is passed over.
fn adds_up(origin: &[f64], parts: &[&[f64]], whole: &[f64]) -> bool {
    !origin.iter().zip(whole).enumerate().any(|(index, (origin, whole))| {
        let effects = parts.iter().map(|part| part[index] - origin);
        let size = origin.abs() + effects.clone().map(f64::abs).sum::<f64>();
        (whole - origin - effects.sum::<f64>()).abs() > ADDITIVE * size
    })
}
