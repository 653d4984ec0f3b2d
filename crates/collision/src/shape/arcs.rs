//! Cuts a closed curve into arcs, on each of which it is smooth and bends one way.

use std::{
    cell::RefCell,
    f64::consts::{PI, TAU},
    ops::Range,
    sync,
};

use dalembert_system::{Kernel, PROFILE, System};

use super::Fault;
use crate::{bounds::Bounds, vector::Vector};

/// The most that the tangent may turn between two samples.
const STEP_TURN: f64 = 0.1;
const FEWEST_STEPS: usize = 512;
const MOST_STEPS: usize = 16_384;
/// A curvature that is below this, over the curve's size, is none.
const STRAIGHT: f64 = 1e-9;
/// The largest jump in the tangent, in radians, and in the place, over the size, that counts as smooth.
/// A kink puts a gap out by half its square.
const KINK: f64 = 1e-4;
const BREAK: f64 = 1e-8;
/// How closely the ends of arcs are found.
const RESOLUTION: f64 = 1e-13;

/// A point of a curve and its first four derivatives.
pub(super) type Jet = [Vector; 5];

/// What gives a curve's points, as its variable goes from 0 to 2π.
pub(super) enum Source {
    Kernel {
        system: sync::Arc<System>,
        constants: sync::Arc<[f64]>,
        index: usize,
        origin: Vector,
        axes: [Vector; 2],
    },
    /// The outline of a plane capsule. The first axis lies along it.
    Stadium {
        ends: [Vector; 2],
        radius: f64,
        axes: [Vector; 2],
    },
}

impl Source {
    pub(super) fn kernel(
        system: &sync::Arc<System>,
        constants: &sync::Arc<[f64]>,
        index: usize,
        origin: Vector,
        [x, y, _]: [Vector; 3],
    ) -> Self {
        Self::Kernel { system: system.clone(), constants: constants.clone(), index, origin, axes: [x, y] }
    }

    pub(super) fn jet(&self, s: f64) -> Jet {
        thread_local!(static INPUTS: RefCell<Vec<f64>> = const { RefCell::new(Vec::new()) });
        match *self {
            Self::Kernel { ref system, ref constants, index, origin, axes: [x, y] } => {
                let mut outputs = [0.0; PROFILE];
                INPUTS.with_borrow_mut(|inputs| {
                    inputs.resize(system.description.layout.inputs(), 0.0);
                    inputs[0] = s;
                    system.evaluate(Kernel::Profile(index), inputs, constants, &mut outputs);
                });
                let mut jet: Jet = std::array::from_fn(|order| x * outputs[2 * order] + y * outputs[2 * order + 1]);
                jet[0] = jet[0] + origin;
                jet
            }
            Self::Stadium { ends, radius, axes: [x, y] } => {
                // Each half of the turn is a semicircle and then a straight, at one speed.
                let (end, way, s) = if s < PI { (ends[1], 1.0, s) } else { (ends[0], -1.0, s - PI) };
                let speed = radius + (ends[1] - ends[0]).length() / PI;
                let (rate, (x, y)) = (speed / radius, (x * way, y * way));
                if s * rate > PI {
                    let at = end + y * radius - x * (s * speed - PI * radius);
                    return [at, -x * speed, Vector::ZERO, Vector::ZERO, Vector::ZERO];
                }
                let (sine, cosine) = (s * rate).sin_cos();
                let (out, along) = ((x * sine - y * cosine) * radius, (x * cosine + y * sine) * radius);
                [end + out, along * rate, -out * rate.powi(2), -along * rate.powi(3), out * rate.powi(4)]
            }
        }
    }
}

/// Which way a curve bends, as seen from one side of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bend {
    Convex,
    Straight,
    Concave,
}

/// A part of a curve that is smooth, bends one way, and turns by less than a right angle.
pub(crate) struct Arc {
    /// They include both its ends.
    pub samples: Range<usize>,
    pub(super) bend: Bend,
    pub bounds: Bounds,
}

impl Arc {
    /// `way` is 1 from outside the curve, and −1 from inside.
    pub(crate) fn bend(&self, way: f64) -> Bend {
        match self.bend {
            Bend::Convex if way < 0.0 => Bend::Concave,
            Bend::Concave if way < 0.0 => Bend::Convex,
            bend => bend,
        }
    }
}

pub(super) fn curvature(jet: &Jet, normal: Vector) -> f64 {
    jet[1].cross(jet[2]).dot(normal) / jet[1].length().powi(3)
}

fn turn(one: &Jet, two: &Jet) -> f64 {
    (one[1].unit() - two[1].unit()).length()
}

fn fault(cause: &str, s: f64, remedy: &'static str) -> Fault {
    (format!("{cause} where its variable is near {:.0}°, so it cannot collide", s.to_degrees()), remedy)
}

/// Equal steps of the variable, which are fine enough to show every turn.
pub(super) fn steps(source: &Source) -> Result<Vec<(f64, Jet)>, Fault> {
    let mut count = FEWEST_STEPS;
    loop {
        // A piecewise curve may already have begun its next turn at 2π.
        let at = |step: usize| (TAU * step as f64 / count as f64).clamp(RESOLUTION, TAU - RESOLUTION);
        let steps: Vec<_> = (0..=count).map(at).map(|s| (s, source.jet(s))).collect();
        let top_speed = steps.iter().map(|step| step.1[1].length()).fold(0.0, f64::max);
        let is_regular =
            |jet: &Jet| jet.iter().all(|part| part.length().is_finite()) && jet[1].length() > 1e-7 * top_speed;
        if let Some((s, _)) = steps.iter().find(|step| !is_regular(&step.1)) {
            return Err(fault("stops, or has no finite slope,", *s, "write it so that it moves on at a finite speed"));
        }
        match steps.windows(2).find(|pair| turn(&pair[0].1, &pair[1].1) > STEP_TURN) {
            None => return Ok(steps),
            Some(pair) if count == MOST_STEPS => return Err(corner(pair[0].0)),
            Some(_) => count *= 2,
        }
    }
}

fn corner(s: f64) -> Fault {
    fault("has a corner", s, "make it smooth, with `beyond: periodic` for a spline's table, or write it as a `polygon`")
}

/// The variables of the samples of each arc, and its bend. The curve runs anticlockwise about the normal.
pub(super) fn arcs(source: &Source, steps: &[(f64, Jet)], normal: Vector) -> Result<Vec<(Vec<f64>, Bend)>, Fault> {
    let size = Bounds::around(steps.iter().map(|step| step.1[0]), 0.0).extent();
    let bend = |s: f64| match curvature(&source.jet(s), normal) * size {
        bend if bend > STRAIGHT => Bend::Convex,
        bend if bend < -STRAIGHT => Bend::Concave,
        _ => Bend::Straight,
    };
    let check_joint = |before: f64, after: f64| match [before, after].map(|s| source.jet(s)) {
        [one, two] if (one[0] - two[0]).length() > BREAK * size => {
            Err(fault("has a break", before, "make its parts meet, and make it end where it starts"))
        }
        [one, two] if turn(&one, &two) > KINK => Err(corner(before)),
        _ => Ok(()),
    };
    check_joint(steps[steps.len() - 1].0, steps[0].0)?;

    // Cut where the curvature jumps.
    let mut smooth = vec![vec![steps[0].0]];
    for pair in steps.windows(2) {
        if let Some([before, after]) = jump(source, [pair[0].0, pair[1].0], size) {
            check_joint(before, after)?;
            smooth.last_mut().into_iter().for_each(|run| run.push(before));
            smooth.push(vec![after]);
        }
        smooth.last_mut().into_iter().for_each(|run| run.push(pair[1].0));
    }

    // Cut where it changes its sign. The instant at which it passes through zero is no straight.
    let mut arcs = Vec::new();
    for mut run in smooth {
        run.dedup_by(|after, before| *after - *before < 16.0 * RESOLUTION);
        let mut arc = (vec![run[0]], bend(run[0]));
        for pair in run.windows(2) {
            let mut from = pair[0];
            while bend(pair[1]) != arc.1 {
                let [before, after] = bisect([from, pair[1]], |s| bend(s) == arc.1);
                arc.0.push(before);
                arcs.push(std::mem::replace(&mut arc, (vec![after], bend(after))));
                from = after;
            }
            arc.0.push(pair[1]);
        }
        arcs.push(arc);
    }
    let mut kept: Vec<(Vec<f64>, Bend)> = Vec::new();
    let mut start = None;
    for (mut run, bend) in arcs {
        if run[run.len() - 1] - run[0] < 1e-6 {
            start = start.or(Some(run[0]));
            continue;
        }
        run[0] = start.take().unwrap_or(run[0]);
        kept.extend(shorten(source, &run).map(|run| (run, bend)));
    }
    if let (Some(_), Some((run, _))) = (start, kept.last_mut()) {
        run.push(steps[steps.len() - 1].0);
    }
    Ok(kept)
}

/// Parts of a run that each turn by about a radian at most.
fn shorten(source: &Source, run: &[f64]) -> impl Iterator<Item = Vec<f64>> {
    let turns: Vec<_> = run.windows(2).map(|pair| turn(&source.jet(pair[0]), &source.jet(pair[1]))).collect();
    let total: f64 = turns.iter().sum();
    let (mut parts, mut turned) = (vec![vec![run[0]]], 0.0);
    for (index, turn) in turns.iter().enumerate() {
        parts.last_mut().into_iter().for_each(|part| part.push(run[index + 1]));
        turned += turn;
        if parts.len() < total.ceil() as usize && turned > total / total.ceil() * parts.len() as f64 {
            parts.push(vec![run[index + 1]]);
        }
    }
    parts.into_iter().filter(|part| part.len() > 1)
}

/// Narrows a range to where a test stops holding. It holds at the first end, which may be the greater.
pub(super) fn bisect([mut inside, mut outside]: [f64; 2], holds: impl Fn(f64) -> bool) -> [f64; 2] {
    while (outside - inside).abs() > RESOLUTION {
        let middle = (inside + outside) / 2.0;
        *(if holds(middle) { &mut inside } else { &mut outside }) = middle;
    }
    [inside, outside]
}

/// Where, in a short range, the place or one of its first two derivatives jumps.
fn jump(source: &Source, [mut low, mut high]: [f64; 2], size: f64) -> Option<[f64; 2]> {
    let defect = |from: f64, to: f64| {
        let (one, two) = (source.jet(from), source.jet(to));
        let foreseen = |order: usize| {
            (order..4).rev().fold(one[4], |sum, term| one[term] + sum * ((to - from) / (term + 1 - order) as f64))
        };
        (0..3).map(|order| (two[order] - foreseen(order)).length()).sum::<f64>()
    };
    while high - low > RESOLUTION {
        let middle = (low + high) / 2.0;
        let (first, second) = (defect(low, middle), defect(middle, high));
        if first.max(second) < BREAK * size {
            return None;
        }
        *(if first > second { &mut high } else { &mut low }) = middle;
    }
    // Exactly at a step's edge a kernel may give the mean of both sides.
    Some([low - RESOLUTION, high + RESOLUTION])
}
