//! Finds guards that only just reach zero. A slightly different run would have an event there, or lose one.

use dalembert_system::Trigger;

use super::timing::guard_of;
use crate::events::{Cause, Dense};
use crate::plant::Plant;

/// A guard is grazed if it turns back within this many times its error of zero.
const NEAR: f64 = 30.0;

/// Within the step, which may be short, it must have been this many times further off, or it lies at zero and does not touch it.
const CLEAR: f64 = 30.0;

const SAMPLES: usize = 5;

/// The guards whose events make something jump, or may.
pub(super) fn watched(plant: &Plant) -> Vec<Cause> {
    let (description, state) = (plant.description(), &plant.state);
    let gaps = state.activity().rigid().filter(|&contact| !plant.mode().is_closed(contact)).map(Cause::Gap);
    let switches =
        state.signs().iter().enumerate().filter(|it| *it.1 != 0.0).map(|(at, sign)| Cause::Switch(at, -sign));
    let events = description.events.iter().enumerate().filter(|it| matches!(it.1.trigger, Trigger::Crossing { .. }));
    gaps.chain(switches).chain(events.map(|it| Cause::Crossing(it.0, 0.0))).collect()
}

/// The guards of these causes at the state at which the plant stands.
pub(super) fn values(plant: &mut Plant, causes: &[Cause]) -> Vec<f64> {
    plant.complete_for_events();
    let (state, guards) = (&plant.state, plant.state.guards());
    let value = |&cause: &Cause| match cause {
        Cause::Gap(contact) => guards.gap(contact),
        _ => guard_of(state, cause).map_or(f64::NAN, |guard| guards[guard]),
    };
    causes.iter().map(value).collect()
}

/// Within this of zero, the run cannot tell which side a guard is on.
pub(super) fn error(plant: &Plant, cause: Cause) -> f64 {
    NEAR * match cause {
        Cause::Gap(contact) => plant.scales.gap_error(&plant.state, contact),
        _ => guard_of(&plant.state, cause).map_or(0.0, |guard| plant.scales.guard_error(guard)),
    }
}

/// Each guard that is grazed between two times of the last step, and when. The step has `ended` at an event, or not.
pub(super) fn find(dense: &mut Dense, [start, end]: [f64; 2], ended: Option<Cause>) -> Vec<(Cause, f64)> {
    let causes = watched(dense.plant);
    if causes.is_empty() {
        return Vec::new();
    }
    let spacing = (end - start) / (SAMPLES - 1) as f64;
    let samples: [_; SAMPLES] = std::array::from_fn(|sample| {
        dense.move_to(start + spacing * sample as f64);
        values(dense.plant, &causes)
    });
    let mut found = Vec::new();
    for (index, &cause) in causes.iter().enumerate() {
        let (own, near) = (samples.each_ref().map(|values| values[index]), error(dense.plant, cause));
        let (sign, furthest) = (own.iter().sum::<f64>().signum(), crate::linear::largest(&own));
        let least = (1..SAMPLES - 1).min_by(|&a, &b| (sign * own[a]).total_cmp(&(sign * own[b]))).unwrap_or(1);
        let (offset, depth) = vertex([-1, 0, 1].map(|at| sign * own[least.saturating_add_signed(at)]));
        let (mut t, mut width) = (start + spacing * (least as f64 + offset), spacing);
        let is_candidate = (start - spacing..end + spacing).contains(&t) && depth.abs() < 0.1 * furthest;
        if !is_candidate || furthest < CLEAR * near {
            continue;
        }
        // Each parabola is fitted more narrowly than the last.
        let mut depth = depth;
        for _ in 0..4 {
            width /= 6.0;
            let found = vertex([-width, 0.0, width].map(|offset| {
                dense.move_to(t + offset);
                sign * values(dense.plant, &[cause])[0]
            }));
            (t, depth) = ((t + width * found.0).clamp(start - spacing, end + spacing), found.1);
            if t.is_nan() {
                break;
            }
        }
        // One that has fired would have turned back a little later.
        let has_fired = ended.is_some_and(|ended| match (ended, cause) {
            (Cause::Crossing(ended, _), Cause::Crossing(event, _)) => ended == event,
            _ => ended == cause,
        });
        if depth.abs() <= near && t > start && (t <= end || has_fired) {
            found.push((cause, t.min(end)));
        }
    }
    found
}

/// Where a parabola through three even samples is least, in their spacings from the middle one, and its value there.
/// NaN if it has no least value.
fn vertex([before, middle, after]: [f64; 3]) -> (f64, f64) {
    let (slope, bend) = ((after - before) / 2.0, after - 2.0 * middle + before);
    if bend > 0.0 { (-slope / bend, middle - slope * slope / (2.0 * bend)) } else { (f64::NAN, f64::NAN) }
}
