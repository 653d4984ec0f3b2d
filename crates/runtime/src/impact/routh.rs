//! One impact with friction: Routh's path through the impulses, ended by Stronge's energetic restitution.
//!
//! Vectors are (normal, slip, slip). As the normal impulse P grows, the speeds change by dw/dP = K·(1, f), where f is
//! the friction for each unit of normal force. The impact ends when the normal force has given back e² times the work
//! that it took.

use dalembert_ode::{Method, Problem, Stepper, Tolerance};

use crate::linear::{direction, dot, largest, length};

/// Below this share of the first speeds, slip has stopped; below this angle, it runs straight.
const NEGLIGIBLE: f64 = 1e-11;

/// An impact in progress, or finished.
#[derive(Clone, Copy, Debug)]
pub(super) struct Path {
    delassus: [[f64; 3]; 3],
    mu: f64,
    restitution: f64,
    speed: [f64; 3],
    pub(super) impulse: [f64; 3],
    /// The energy that compression has stored and restitution has yet to give back.
    owed: f64,
    /// The work of the contact forces on the relative motion: never above zero at the end.
    pub(super) work: f64,
}

enum Leg {
    Finished,
    SlipStopped,
    /// The slip runs straight from here, or the normal speed changed sign.
    Changed,
}

/// Follows an impact to its end; none if no finite impulse ends it.
pub(super) fn follow(delassus: [[f64; 3]; 3], speed: [f64; 3], mu: f64, restitution: f64) -> Option<Path> {
    let mut path = Path { delassus, mu, restitution, speed, impulse: [0.0; 3], owed: 0.0, work: 0.0 };
    let scale = largest(&speed);
    for _ in 0..32 {
        let slip = [path.speed[1], path.speed[2]];
        let leg = if mu == 0.0 {
            path.straight([0.0; 2], f64::INFINITY, scale)?
        } else if length(slip) <= NEGLIGIBLE * scale {
            path.straight(path.friction_at_rest(), f64::INFINITY, scale)?
        } else if let Some(stop) = path.straight_slip() {
            path.straight(direction(slip).map(|part| -mu * part), stop, scale)?
        } else {
            path.curved(scale)?
        };
        match leg {
            Leg::Finished => return Some(path),
            Leg::SlipStopped => path.speed[1..].fill(0.0),
            Leg::Changed => {}
        }
    }
    None
}

impl Path {
    fn slope(&self, [first, second]: [f64; 2]) -> [f64; 3] {
        self.delassus.map(|row| dot(&row, &[1.0, first, second]))
    }

    /// If the slip keeps its direction, the further impulse at which it stops.
    fn straight_slip(&self) -> Option<f64> {
        let slip = [self.speed[1], self.speed[2]];
        let along = direction(slip);
        let [_, x, y] = self.slope(along.map(|part| -self.mu * part));
        let (growth, turn) = (x * along[0] + y * along[1], x * along[1] - y * along[0]);
        let stop = if growth < 0.0 { length(slip) / -growth } else { f64::INFINITY };
        (turn.abs() <= NEGLIGIBLE * self.stiffness()).then_some(stop)
    }

    /// The size of dw/dP.
    fn stiffness(&self) -> f64 {
        largest(self.delassus.as_flattened()) * (1.0 + self.mu)
    }

    /// At zero slip: the friction that keeps it so, or else the only one that opposes the slip that it lets start.
    /// Both are f = −(K + κ)⁻¹·g, with κ ≥ 0 the least for which |f| ≤ μ.
    fn friction_at_rest(&self) -> [f64; 2] {
        let [_, [g1, a, b], [g2, _, c]] = self.delassus;
        let friction = |kappa: f64| {
            let determinant = (a + kappa) * (c + kappa) - b * b;
            [(b * g2 - (c + kappa) * g1) / determinant, (b * g1 - (a + kappa) * g2) / determinant]
        };
        let (mut low, mut high) = (1e-14 * (a + c + self.delassus[0][0]), length([g1, g2]) / self.mu);
        if length(friction(low)) <= self.mu {
            return friction(low);
        }
        while high - low > f64::EPSILON * 4.0 * high {
            let middle = (low + high) / 2.0;
            *(if length(friction(middle)) > self.mu { &mut low } else { &mut high }) = middle;
        }
        friction(high)
    }

    /// Goes on with constant friction, until the impact ends or the slip stops after a further impulse of `stop`.
    fn straight(&mut self, friction: [f64; 2], mut stop: f64, scale: f64) -> Option<Leg> {
        let slope = self.slope(friction);
        let k = if slope[0].abs() > 1e-11 * self.delassus[0][0] { slope[0] } else { 0.0 };
        loop {
            let u = self.speed[0];
            if k == 0.0 && stop.is_infinite() && u.abs() <= 1e-9 * scale {
                // Wedged by friction: no impulse moves it, and what was stored is lost.
                return Some(Leg::Finished);
            }
            let compresses = u < 0.0 || (u == 0.0 && k < 0.0);
            if !compresses && self.owed <= 0.0 {
                return Some(Leg::Finished);
            }
            let turn = if u * k < 0.0 { -u / k } else { f64::INFINITY };
            let end = 2.0 * self.owed / (u + (u * u + 2.0 * k * self.owed).sqrt());
            let end = if compresses || end.is_nan() { f64::INFINITY } else { end };
            let step = stop.min(turn).min(end);
            if step.is_infinite() {
                return None;
            }
            let middle: [f64; 3] = std::array::from_fn(|i| self.speed[i] + slope[i] * step / 2.0);
            let impulse = [step, step * friction[0], step * friction[1]];
            self.take(impulse, step * middle[0], dot(&impulse[1..], &middle[1..]), compresses);
            if step == end {
                return Some(Leg::Finished);
            } else if step == stop {
                return Some(Leg::SlipStopped);
            }
            (self.speed[0], stop) = (0.0, stop - step);
        }
    }

    fn take(&mut self, impulse: [f64; 3], normal_work: f64, friction_work: f64, compresses: bool) {
        self.speed = self.speed_after(&impulse);
        self.impulse = std::array::from_fn(|i| self.impulse[i] + impulse[i]);
        self.owed -= normal_work * if compresses { self.restitution.powi(2) } else { 1.0 };
        self.work += normal_work + friction_work;
    }

    fn speed_after(&self, impulse: &[f64]) -> [f64; 3] {
        std::array::from_fn(|i| self.speed[i] + dot(&self.delassus[i], impulse))
    }

    /// Integrates while the slip turns, until something changes.
    fn curved(&mut self, scale: f64) -> Option<Leg> {
        let start = *self;
        let first_slope = self.slope(direction([self.speed[1], self.speed[2]]).map(|part| -self.mu * part))[0];
        let compresses = self.speed[0] < 0.0 || (self.speed[0] == 0.0 && first_slope < 0.0);
        if !compresses && self.owed <= 0.0 {
            return Some(Leg::Finished);
        }
        let at = |y: &[f64]| {
            let mut path = start;
            path.take([y[0], y[1], y[2]], y[3], y[4], compresses);
            path
        };
        let has_turned = |path: &Path| if compresses { path.speed[0] > 0.0 } else { path.speed[0] < 0.0 };
        let is_past = |path: &Path| has_turned(path) || (!compresses && path.owed <= 0.0);

        let impulse = 1e-14 * scale / self.stiffness();
        let absolute = [impulse, impulse, impulse, impulse * scale, impulse * scale];
        let tolerance = Tolerance { relative: 1e-13, absolute: &absolute, origin: &[] };
        let (mut stepper, mut problem, mut y) = (Stepper::new(5, Method::Explicit), Turning(start), [0.0; 5]);
        stepper.restart(0.0, &y);
        for _ in 0..20_000 {
            stepper.step(&mut problem, f64::MAX, 1.0, &tolerance).ok()?;
            *self = at(stepper.end_state());
            if is_past(self) {
                stepper.prepare_dense(&mut problem);
                let (mut before, mut past) = stepper.interval();
                for _ in 0..60 {
                    let middle = (before + past) / 2.0;
                    stepper.interpolate(middle, &mut y);
                    *(if is_past(&at(&y)) { &mut past } else { &mut before }) = middle;
                }
                stepper.interpolate(past, &mut y);
                *self = at(&y);
                if !has_turned(self) {
                    return Some(Leg::Finished);
                }
                self.speed[0] = 0.0;
                return Some(Leg::Changed);
            } else if length([self.speed[1], self.speed[2]]) <= NEGLIGIBLE * scale {
                return Some(Leg::SlipStopped);
            } else if self.straight_slip().is_some() {
                return Some(Leg::Changed);
            }
        }
        None
    }
}

/// The three impulses and the two works, against τ with dP ∝ |slip|·dτ, in which they are smooth even as slip stops.
struct Turning(Path);

impl Problem for Turning {
    fn derivative(&mut self, _: f64, y: &[f64], dy: &mut [f64]) {
        let ([u, first, second], mu) = (self.0.speed_after(&y[..3]), self.0.mu);
        let (slip, pace) = (length([first, second]), self.0.stiffness().recip());
        dy.copy_from_slice(&[slip, -mu * first, -mu * second, u * slip, -mu * slip * slip].map(|rate| rate * pace));
    }

    fn linearize(&mut self, _: f64, _: &[f64]) {}

    fn jacobian_product(&mut self, _: &[f64], _: &mut [f64]) {
        unreachable!("the explicit method takes no Jacobian");
    }
}
