//! Decides when the ever quicker crossings of a crease have become too slight to follow.

use std::collections::BTreeMap;

use dalembert_system::{Kernel, Layout};

use super::{Branch, Field};

/// Viscous damping never ends the crossings; their number grows as one over the root of their height. After this many
/// that have died down, they may be ended at [`LENIENCY`] times the tolerance, but at most at [`HIGHEST`].
const PATIENCE: u32 = 50_000;
const LENIENCY: f64 = 1e3;
const HIGHEST: f64 = 1e-5;

/// The height of one crossing estimates that of the next to about this factor.
pub(super) const ROUGHLY: f64 = 4.0;

#[derive(Clone, Copy)]
struct Series {
    last_time: f64,
    last_speed: f64,
    /// The speed of the fastest crossing, and how many have followed it.
    peak: f64,
    count: u32,
}

/// The recent crossings of each branch.
#[derive(Clone, Default)]
pub(super) struct Crossings(BTreeMap<Branch, Series>);

impl Crossings {
    /// Notes these crossings. Returns whether they plainly go on, too fast to be brought back within the tolerance, and
    /// no other guard is at its level. That is so at most switches, which then cost little.
    pub(super) fn go_through(&mut self, field: &mut Field, crossed: &[Branch]) -> bool {
        let (layout, mut direction) = (field.state.layout(), vec![0.0; field.state.inputs().len()]);
        direction[Layout::TIME] = 1.0;
        field.derivative(&mut direction[layout.integrated_range()]);
        let Field { state, scales, .. } = field;
        let (values, speeds) = (state.evaluate(Kernel::Guards), state.tangent(Kernel::Guards, &direction));
        let (description, mut all_pass) = (state.description(), true);
        for branch in Branch::all(layout) {
            let guard = branch.guard(description);
            let level = branch.level_near(description, values[guard]);
            let (distance, size) = ((values[guard] - level).abs(), scales.guards().size(guard));
            all_pass &= if crossed.contains(&branch) {
                let height = self.note(branch, state.time(), speeds[guard]);
                let least = self.least_height(branch, scales.tolerance()) * size + distance;
                let side = branch.side_of(description, state.inputs()[branch.input(layout)], level);
                speeds[guard] * side > 0.0 && height > ROUGHLY * least
            } else {
                distance > ROUGHLY * scales.guard_error(guard)
            };
        }
        all_pass
    }

    /// Notes a crossing, and returns about how far the guard went since the last; zero for the first.
    fn note(&mut self, branch: Branch, t: f64, speed: f64) -> f64 {
        let (speed, first) = (speed.abs(), Series { last_time: t, last_speed: 0.0, peak: 0.0, count: 0 });
        let series = self.0.entry(branch).or_insert(first);
        let height = speed * (t - series.last_time) / 4.0;
        let count = if speed > series.peak { 0 } else { series.count.saturating_add(1) };
        *series = Series { last_time: t, last_speed: speed, peak: series.peak.max(speed), count };
        height
    }

    /// The height, as a share of the guard's size, below which this branch's crossings end.
    pub(super) fn least_height(&self, branch: Branch, tolerance: f64) -> f64 {
        match self.0.get(&branch) {
            Some(series) if series.count > PATIENCE && series.last_speed < series.peak / 2.0 => {
                (LENIENCY * tolerance).min(HIGHEST).max(tolerance)
            }
            _ => tolerance,
        }
    }

    /// Starts the count again, once a branch has come to rest.
    pub(super) fn forget(&mut self, branch: Branch) {
        self.0.remove(&branch);
    }
}
