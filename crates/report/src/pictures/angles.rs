//! Roll, pitch and yaw from the quaternions of a run.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use dalembert_system::{Description, Role};

/// How near to gimbal lock roll and yaw are no longer told apart. Nearer, they would show the run's error.
const LOCK: f64 = 1e-6;

/// Each orientation's name, and the first of its four columns.
pub(crate) fn orientations(description: &Description) -> impl Iterator<Item = (&str, usize)> {
    let positions = description.columns.iter().enumerate().filter(|(_, column)| column.role == Role::Position);
    let whole =
        positions.filter(|(first, _)| description.columns.get(first + 3).is_some_and(|it| it.name.ends_with(".qz")));
    whole.filter_map(|(first, column)| Some((column.name.strip_suffix(".qw")?, first)))
}

/// Turns the successive quaternions of one orientation into angles: about z, then the new y, then the new x.
///
/// Of all the angles that give a rotation it takes those nearest to the last, so they run on through ±180°, and pitch
/// through ±90°. That needs less than half a turn between one quaternion and the next.
#[derive(Clone, Default)]
pub(crate) struct Angles {
    last: Option<[f64; 3]>,
}

impl Angles {
    /// In the order of [`Self::next`].
    pub(crate) const NAMES: [&str; 3] = ["roll", "pitch", "yaw"];

    /// The angles in radians of a quaternion of any length. At gimbal lock the roll keeps its value.
    pub(crate) fn next(&mut self, [w, x, y, z]: [f64; 4]) -> [f64; 3] {
        // With p = pitch/2 + π/4:  (w + y, z − x) = √2 sin p · (cos, sin)((yaw − roll)/2)
        //                          (w − y, z + x) = √2 cos p · (cos, sin)((yaw + roll)/2)
        let (sin, cos) = ((w + y).hypot(z - x), (w - y).hypot(z + x));
        if !(sin + cos).is_finite() {
            return [f64::NAN; 3];
        }
        let (difference, sum) = (2.0 * (z - x).atan2(w + y), 2.0 * (z + x).atan2(w - y));
        let (pitch, last) = (2.0 * sin.atan2(cos) - FRAC_PI_2, self.last.unwrap_or_default());
        let near = |angles: [f64; 3]| [0, 1, 2].map(|i| angles[i] + TAU * ((last[i] - angles[i]) / TAU).round());
        let step = |angles: [f64; 3]| (0..3).map(|i| (angles[i] - last[i]).abs()).sum::<f64>();
        let angles = if cos < LOCK * sin {
            near([last[0], pitch, last[0] + difference])
        } else if sin < LOCK * cos {
            near([last[0], pitch, sum - last[0]])
        } else {
            let (roll, yaw) = ((sum - difference) / 2.0, (sum + difference) / 2.0);
            let (usual, other) = (near([roll, pitch, yaw]), near([roll + PI, PI - pitch, yaw + PI]));
            if self.last.is_some() && step(other) < step(usual) { other } else { usual }
        };
        // The rounding of π would show as noise in an angle that is zero.
        *self.last.insert(angles.map(|angle| if angle.abs() < 1e-14 { 0.0 } else { angle }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn quaternion(angles: [f64; 3]) -> [f64; 4] {
        let [(sr, cr), (sp, cp), (sy, cy)] = angles.map(|angle| (angle / 2.0).sin_cos());
        [
            cr * cp * cy + sr * sp * sy,
            sr * cp * cy - cr * sp * sy,
            cr * sp * cy + sr * cp * sy,
            cr * cp * sy - sr * sp * cy,
        ]
    }

    #[test]
    fn steady_turns_come_back_as_straight_lines() {
        // The second and the third land on gimbal lock itself, at every hundredth step.
        for rates in [[0.0, 0.0, 9.0], [0.0, PI, 0.0], [0.0, -PI, 2.0], [-7.0, 0.0, 0.0], [3.0, 1.0, -5.0]] {
            let mut angles = Angles::default();
            for step in 0..1000 {
                let exact = [0, 1, 2].map(|i| [0.3, 0.0, -2.0][i] + rates[i] * f64::from(step) / 100.0);
                let found = angles.next(quaternion(exact).map(|part| if step % 3 == 0 { -2.0 * part } else { part }));
                assert!((0..3).all(|i| (found[i] - exact[i]).abs() < 1e-9), "{found:?} for {exact:?}");
            }
        }
    }

    #[test]
    fn a_value_that_is_not_a_number_is_forgotten() {
        let mut angles = Angles::default();
        assert!(angles.next([f64::NAN; 4])[0].is_nan());
        assert_eq!(angles.next([1.0, 0.0, 0.0, 0.0]), [0.0; 3]);
    }
}
