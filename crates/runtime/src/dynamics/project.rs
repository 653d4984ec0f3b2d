//! Puts the state back on the rows, by the change of least kinetic energy.

use dalembert_system::Constraint;

use super::Dynamics;
use crate::linear::{add_scaled, norm, zero};

impl Dynamics {
    /// Whether [`Self::project`] has anything to do.
    pub(crate) fn can_drift(&self) -> bool {
        !(self.mode.binding.is_empty() && self.quaternions.is_empty())
    }

    /// By how much a loaded constraint's rows miss in speed, if by more than `share` of their terms.
    pub(crate) fn rate_miss(&self, constraint: &Constraint, share: f64) -> Option<f64> {
        let rows = constraint.rows.clone();
        let miss = rows.clone().map(|row| self.rows.speed(row, self.rates()).powi(2)).sum::<f64>().sqrt();
        let scale = rows.map(|row| self.rows.speed_scale(row, self.rates())).fold(1.0, f64::max);
        (miss > share * scale || miss.is_nan()).then_some(miss)
    }

    /// Gives each quaternion unit length.
    pub(crate) fn normalise(&mut self) {
        for &start in &self.quaternions {
            let quaternion = &mut self.inputs[start..start + 4];
            let length = norm(quaternion);
            quaternion.iter_mut().for_each(|part| *part /= length);
        }
    }

    /// Moves the positions by `shift`, which has an entry for each rate; an orientation turns about its own axes.
    pub(crate) fn displace(&mut self, shift: &[f64]) {
        let (mut position, mut rate) = (self.layout.position_range().start, 0);
        for coordinate in &self.system.description.coordinates {
            if coordinate.is_orientation() {
                turn(&mut self.inputs[position..position + 4], [shift[rate], shift[rate + 1], shift[rate + 2]]);
                (position, rate) = (position + 4, rate + 3);
            } else {
                self.inputs[position] += shift[rate];
                (position, rate) = (position + 1, rate + 1);
            }
        }
    }

    /// The direction among the inputs in which a unit of one rate moves the positions.
    pub(crate) fn direction_of(&self, rate: usize) -> Vec<f64> {
        let mut direction = vec![0.0; self.inputs.len()];
        // Each orientation has one more position than it has rates.
        let mut position = self.layout.position_range().start + rate;
        for &start in &self.quaternions {
            if (start..start + 3).contains(&position) {
                let [w, x, y, z] = std::array::from_fn(|part| self.inputs[start + part] / 2.0);
                let turned = [[-x, w, z, -y], [-y, -z, w, x], [-z, y, -x, w]][position - start];
                direction[start..start + 4].copy_from_slice(&turned);
                return direction;
            }
            position += usize::from(position > start);
        }
        direction[position] = 1.0;
        direction
    }

    /// Meets the mode's rows in position and in speed. Fails with a rate that has no inertia.
    pub(crate) fn project(&mut self) -> Result<(), usize> {
        self.normalise();
        if self.mode.binding.is_empty() {
            return Ok(());
        }
        self.load_terms()?;
        let positional = std::mem::take(&mut self.mode.positional);
        self.project_positions(&positional);
        self.mode.positional = positional;

        self.load_involved_rows();
        let binding = std::mem::take(&mut self.mode.binding);
        self.project_rates(&binding);
        self.mode.binding = binding;
        Ok(())
    }

    /// Brings the values of these rows to zero by Newton's method. After [`Self::load_terms`]; constraints first.
    pub(crate) fn project_positions(&mut self, rows: &[usize]) {
        let mut previous = f64::INFINITY;
        for pass in 0..6 {
            self.load_rows(rows);
            let worst = rows.iter().map(|&row| self.rows.value(row).abs()).fold(0.0, f64::max);
            if worst <= f64::EPSILON * self.position_scale(0.0) || worst > 0.25 * previous {
                return;
            }
            previous = worst;
            // One factorisation serves unless the pose is nearly singular.
            if pass != 1 {
                self.span_of(rows);
            }
            let mut shift = std::mem::take(&mut self.motion);
            zero(&mut shift, self.layout.rates);
            self.span.add_reaching(|column| -self.rows.value(rows[column]), &mut shift, &mut self.scratch);
            self.mass.unwhiten(&mut shift);
            self.displace(&shift);
            self.motion = shift;
        }
    }

    /// Brings the speeds of these loaded rows to zero, as a plastic impact would, and returns the work that this
    /// does. After [`Self::load_terms`]; constraints first.
    pub(crate) fn project_rates(&mut self, rows: &[usize]) -> f64 {
        self.span_of(rows);
        let rates = &mut self.inputs[self.layout.rate_range()];
        let (jump, scratch) = (&mut self.motion, &mut self.scratch);
        zero(jump, rates.len());
        self.span.add_reaching(|column| -self.rows.speed(rows[column], rates), jump, scratch);

        // Each impulse works at the mean of the speeds before and after, less what its row is driven at.
        zero(scratch, self.span.rank());
        self.span.express(jump, scratch);
        let mean_speed = |&column: &usize| self.rows.speed(rows[column], rates) / 2.0 - self.rows.offset(rows[column]);
        let work = self.span.pivots().iter().map(mean_speed).zip(scratch.iter()).map(|(speed, p)| speed * p).sum();

        self.mass.unwhiten(jump);
        add_scaled(rates, 1.0, jump);
        work
    }
}

/// Multiplies a quaternion (w, x, y, z), on the right, by that of a rotation vector.
fn turn(quaternion: &mut [f64], rotation: [f64; 3]) {
    use nalgebra::{Quaternion, UnitQuaternion, Vector3};
    let start = Quaternion::new(quaternion[0], quaternion[1], quaternion[2], quaternion[3]);
    let half = Vector3::from(rotation) / 2.0;
    // nalgebra takes a turn below the rounding of 1 as none, and that is the size of a projection's last pass.
    let step = match half.norm() {
        angle if angle < 1e-8 => Quaternion::from_parts(1.0, half),
        _ => UnitQuaternion::from_scaled_axis(2.0 * half).into_inner(),
    };
    let end = (start * step).normalize();
    quaternion.copy_from_slice(&[end.w, end.i, end.j, end.k]);
}
