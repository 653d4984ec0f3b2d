//! A smooth closed curve in a plane. Its samples serve only to find things: what touches is the curve itself.

use std::f64::consts::TAU;

use super::{
    Fault,
    arcs::{self, Arc, Bend, Source},
    outline::{Outline, signed_area},
};
use crate::{bounds::Bounds, scalar::Scalar, vector::Vector};

/// The nearest point is first looked for between samples that are this far apart.
const STRIDE: usize = 8;

pub(crate) struct Curve {
    source: Source,
    /// The normal of its plane, about which it runs anticlockwise.
    pub normal: Vector,
    pub samples: Vec<Sample>,
    pub arcs: Vec<Arc>,
    /// The greatest distance between two samples in a row.
    pub spacing: f64,
    /// The least distance straight across it, or across a gap between two parts of it.
    pub narrowest: f64,
    pub area: f64,
    /// A point well inside.
    pub anchor: Vector,
}

/// One point of a curve.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sample {
    pub s: f64,
    pub at: Vector,
    /// These two are unit vectors.
    pub tangent: Vector,
    pub outward: Vector,
    /// Positive where it is convex.
    pub curvature: f64,
    /// The length that it covers for each unit of its variable.
    pub speed: f64,
}

impl Sample {
    fn new(source: &Source, normal: Vector, s: f64) -> Self {
        let jet = source.jet(s);
        let (tangent, curvature) = (jet[1].unit(), arcs::curvature(&jet, normal));
        Self { s, at: jet[0], tangent, outward: tangent.cross(normal), curvature, speed: jet[1].length() }
    }

    /// Of a point over the tangent.
    pub(crate) fn height(&self, point: Vector) -> f64 {
        self.outward.dot(point - self.at)
    }
}

impl Curve {
    pub(super) fn new(source: Source, normal: Vector) -> Result<Self, Fault> {
        let steps = arcs::steps(&source)?;
        let corners: Vec<_> = steps[1..].iter().map(|step| step.1[0]).collect();
        let area = signed_area(&corners, normal);
        let normal = normal * area.signum();
        let spacing = steps.windows(2).map(|pair| (pair[1].1[0] - pair[0].1[0]).length()).fold(0.0, f64::max);
        let (mut samples, mut arcs) = (Vec::new(), Vec::new());
        for (run, bend) in arcs::arcs(&source, &steps, normal)? {
            let start = samples.len();
            samples.extend(run.iter().map(|&s| Sample::new(&source, normal, s)));
            let bounds = Bounds::around(samples[start..].iter().map(|sample| sample.at), spacing / 8.0);
            arcs.push(Arc { samples: start..samples.len(), bend, bounds });
        }
        // Arcs share their ends exactly, so that no point can fall between their regions.
        for arc in &arcs {
            let (last, next) = (arc.samples.end - 1, samples[arc.samples.end % samples.len()]);
            samples[last] = Sample { at: next.at, tangent: next.tangent, outward: next.outward, ..samples[last] };
        }
        let outline = Outline { corners, normal };
        let (narrowest, anchor) = (outline.narrowest(), outline.anchor());
        Ok(Self { source, normal, samples, arcs, spacing, narrowest, area: area.abs(), anchor })
    }

    pub(crate) fn sample(&self, s: f64) -> Sample {
        Sample { s, ..Sample::new(&self.source, self.normal, s.rem_euclid(TAU)) }
    }

    /// The point and its derivative. Beyond the ends of a stretch it follows their Taylor polynomials, and so stays
    /// smooth where the curvature jumps.
    pub(crate) fn at<T: Scalar>(&self, s: T, stretch: Option<[f64; 2]>) -> [Vector<T>; 2] {
        let base = stretch.map_or(s.value(), |[low, high]| s.value().max(low).min(high));
        let (jet, step) = (self.source.jet(base.rem_euclid(TAU)).map(|part| Vector::of(part.0)), s - T::of(base));
        [0, 1].map(|order| {
            (order..4).rev().fold(jet[4], |sum, term| jet[term] + sum * (step * T::of(1.0 / (term + 1 - order) as f64)))
        })
    }

    /// The last point, on the way from one variable to another, at which a test still holds.
    pub(crate) fn last_where(&self, range: [f64; 2], holds: impl Fn(&Sample) -> bool) -> Sample {
        self.sample(arcs::bisect(range, |s| holds(&self.sample(s)))[0])
    }

    pub(crate) fn is_convex(&self) -> bool {
        self.arcs.iter().all(|arc| arc.bend != Bend::Concave)
    }

    /// Whether a part of it that the samples can resolve is straight.
    pub(crate) fn has_straights(&self) -> bool {
        self.arcs.iter().any(|arc| arc.bend == Bend::Straight && arc.samples.len() > 3)
    }

    /// A distance that an arc is no nearer than to a point.
    pub(crate) fn clearance(&self, arc: &Arc, point: Vector) -> f64 {
        let point = point - self.normal * self.normal.dot(point - arc.bounds.centre);
        ((point - arc.bounds.centre).abs() - arc.bounds.half).max(Vector::ZERO).length() - arc.bounds.radius
    }

    /// The point of it that is nearest to another.
    pub(crate) fn foot(&self, point: Vector) -> Sample {
        let distance = |sample: &Sample| (point - sample.at).across(self.normal).length();
        let slope = |sample: &Sample| sample.tangent.dot(sample.at - point);
        let (mut best, mut least) = (self.samples[0], f64::INFINITY);
        for arc in &self.arcs {
            let start = &self.samples[arc.samples.start];
            if distance(start) < least {
                (best, least) = (*start, distance(start));
            }
        }
        for arc in &self.arcs {
            if self.clearance(arc, point) > least {
                continue;
            }
            let samples = &self.samples[arc.samples.clone()];
            for start in (0..samples.len() - 1).step_by(STRIDE) {
                let run = &samples[start..samples.len().min(start + STRIDE + 1)];
                if slope(&run[0]) > 0.0 || slope(&run[run.len() - 1]) <= 0.0 {
                    continue;
                }
                let pair = &run[run.partition_point(|sample| slope(sample) <= 0.0).clamp(1, run.len() - 1) - 1..];
                let mut foot = pair[0];
                for _ in 0..4 {
                    let rate = foot.speed * (1.0 + foot.curvature * foot.height(point)).max(1e-3);
                    let next = (foot.s - slope(&foot) / rate).max(pair[0].s).min(pair[1].s);
                    if (next - foot.s).abs() < 1e-11 {
                        break;
                    }
                    foot = self.sample(next);
                }
                if distance(&foot) <= least {
                    (best, least) = (foot, distance(&foot));
                }
            }
        }
        best
    }
}
