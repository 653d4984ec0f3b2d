//! Narrows a bracket in time.

/// A time and the value there.
pub(super) type Point = (f64, f64);

/// Whether no time worth telling apart lies between these.
pub(super) fn are_adjacent(early: f64, late: f64) -> bool {
    late - early <= 2.0 * f64::EPSILON * late.abs().max(early.abs()) + f64::MIN_POSITIVE.sqrt()
}

/// The time at which a falling function passes `level`, on the far side: where it lies at most `width` below.
/// This is false position with Anderson and Björck's weights, which takes about five evaluations.
pub(super) fn locate(mut value: impl FnMut(f64) -> f64, above: Point, below: Point, level: f64, width: f64) -> f64 {
    let target = level - width / 2.0;
    let (mut early, mut late) = ((above.0, above.1 - target), (below.0, below.1 - target));
    let (mut moved_late, mut checked_width) = (None, late.0 - early.0);
    for iteration in 1..300 {
        if are_adjacent(early.0, late.0) {
            break;
        }
        let mut t = early.0 + (late.0 - early.0) * early.1 / (early.1 - late.1);
        if iteration % 8 == 0 {
            if late.0 - early.0 > checked_width / 4.0 || iteration > 24 {
                t = f64::NAN;
            }
            checked_width = late.0 - early.0;
        }
        let t = if t.is_nan() || iteration > 40 {
            (early.0 + late.0) / 2.0
        } else {
            t.max(early.0.next_up()).min(late.0.next_down())
        };
        let here = value(t) - target;
        if here.abs() <= width / 2.0 {
            return t;
        }
        let is_late = here < 0.0 || here.is_nan();
        let (moved, kept) = if is_late { (&mut late, &mut early) } else { (&mut early, &mut late) };
        if moved_late.replace(is_late).is_none_or(|before| before == is_late) {
            let weight = 1.0 - here / moved.1;
            kept.1 *= if weight > 0.0 { weight } else { 0.5 };
        }
        *moved = (t, here);
    }
    late.0
}

/// The first time after `holds` at which `is_broken`, given that it is at `broken`, to within `resolution`. If the
/// answer `is_near` `holds`, the search gallops away from there before it bisects.
pub(super) fn first_broken(
    mut is_broken: impl FnMut(f64) -> bool,
    (mut holds, mut broken): (f64, f64),
    is_near: bool,
    resolution: f64,
) -> f64 {
    let resolution = resolution + 4.0 * f64::EPSILON * broken.abs();
    let mut stride = if is_near { resolution } else { f64::INFINITY };
    while broken - holds > resolution {
        let t = (holds + stride).min((holds + broken) / 2.0);
        *(if is_broken(t) { &mut broken } else { &mut holds }) = t;
        stride *= 8.0;
    }
    broken
}
