//! The whole path of a cable, and the limits past which it does not exist.

use std::f64::consts::PI;
use std::ops::Range;

use dalembert_expr::Expr;
use dalembert_model::{Cable, Entry};
use dalembert_system::Outcome;

use super::angle::continuous;
use super::station::{Role, Station};
use super::tangent::Part;
use crate::primitives::Guards;
use crate::scope::Scope;

/// A wrap that is this little below zero is rounding: the cable runs straight past its pulley.
const GRAZING: f64 = 1e-7;
/// A cable this far out of its sheave's plane gets a warning.
const STEEPEST_DEGREES: f64 = 15.0;
/// A part at a ring that is shorter than this share of the cable has run out.
const SHORTEST_AT_A_RING: f64 = 1e-4;
/// How nearly, as a share of their radii, the part between skew circles must touch them.
const LARGEST_MISS: f64 = 1e-9;
/// Straight parts that reach past their meeting point by this share of a radius only meet there, at one anchor.
const BARELY_CROSSED: f64 = 1e-6;
/// A sheave is taken to be this many times narrower than it is across.
const RADIUS_OVER_WIDTH: f64 = 10.0;

pub(super) struct Path {
    pub(super) stations: Vec<Station>,
    /// Part i goes from station i to station i + 1.
    pub(super) parts: Vec<Part>,
    /// For each station, the angle through which the cable lies on it; zero but for pulleys.
    pub(super) wraps: Vec<Expr>,
}

impl Path {
    pub(super) fn new(scope: &mut Scope, guards: &mut Guards, cable: &Entry<Cable>) -> Self {
        let stations: Vec<Station> = cable.path.iter().map(|station| Station::new(scope, guards, station)).collect();
        let parts: Vec<Part> = stations.windows(2).map(|ends| Part::new(scope, &ends[0], &ends[1])).collect();
        let mut path = Self { wraps: vec![Expr::ZERO; stations.len()], stations, parts };
        for index in 0..path.parts.len() {
            path.limit_part(scope, guards, index);
            path.warn_of_steepness(scope, guards, index);
        }
        for index in (1..path.parts.len()).filter(|&index| path.stations[index].is_circle()) {
            let (arriving, leaving) = (path.parts[index - 1].headings[1], path.parts[index].headings[0]);
            let station = &path.stations[index];
            let turn = [arriving.dot(leaving), arriving.cross(leaving)[2].negated_if(station.clockwise)];
            path.wraps[index] = continuous(scope, guards, turn, -0.5 * GRAZING, station.span);
            path.limit_wrap(scope, guards, index);
        }
        path.limit_rings(scope, guards);
        path
    }

    /// The parts of each run.
    pub(super) fn runs(&self) -> Vec<Range<usize>> {
        let grips = (1..self.parts.len()).filter(|&index| self.stations[index].role == Role::Grip);
        let ends: Vec<usize> = [0].into_iter().chain(grips).chain([self.parts.len()]).collect();
        ends.windows(2).map(|ends| ends[0]..ends[1]).collect()
    }

    /// The cable that lies on a station, unless that ends the run.
    pub(super) fn wraps_within(&self, station: usize, run: &Range<usize>) -> Expr {
        if station == run.start { Expr::ZERO } else { self.stations[station].radius * self.wraps[station] }
    }

    pub(super) fn free_length(&self, run: Range<usize>) -> Expr {
        run.clone().map(|index| self.wraps_within(index, &run) + self.parts[index].length).sum()
    }

    /// The rate of a run's free length and of what the circles at its ends have taken up.
    pub(super) fn speed(&self, scope: &mut Scope, run: Range<usize>) -> Expr {
        let [first, last] = [run.start, run.end].map(|index| {
            let station = &self.stations[index];
            station.signed_radius().unwrap_or_default() * scope.variables().der(station.turn)
        });
        self.parts[run].iter().map(|part| part.speed).sum::<Expr>() + last - first
    }

    /// How much cable the station at the start of a part has taken up from it since the start.
    pub(super) fn wound_before(&self, scope: &mut Scope, guards: &mut Guards, part: usize) -> Expr {
        self.wound(scope, guards, part, 0)
    }

    /// Likewise for the station at its end.
    pub(super) fn wound_after(&self, scope: &mut Scope, guards: &mut Guards, part: usize) -> Expr {
        -self.wound(scope, guards, part, 1)
    }

    fn wound(&self, scope: &mut Scope, guards: &mut Guards, part: usize, end: usize) -> Expr {
        let Some(radius) = self.stations[part + end].signed_radius() else { return Expr::ZERO };
        let angle = self.heading_angle(scope, guards, part, end);
        radius * (angle - scope.at_start(angle))
    }

    /// The heading with which the cable arrives at a circle, as an angle in the station's frame.
    pub(super) fn arrival_angle(&self, scope: &mut Scope, guards: &mut Guards, station: usize) -> Expr {
        self.heading_angle(scope, guards, station - 1, 1)
    }

    fn heading_angle(&self, scope: &mut Scope, guards: &mut Guards, part: usize, end: usize) -> Expr {
        let (heading, station) = (self.parts[part].headings[end], &self.stations[part + end]);
        continuous(scope, guards, [heading[0], heading[1]], -2.0 * PI, station.span) - station.turn
    }

    fn limit_part(&self, scope: &mut Scope, guards: &mut Guards, index: usize) {
        let (part, ends, cable) =
            (&self.parts[index], [&self.stations[index], &self.stations[index + 1]], scope.owner());
        let [first, second] = ends.map(Station::title);
        let span = ends[usize::from(ends[1].is_circle())].span;
        let size = ends[0].radius + ends[1].radius;
        let remedy = "move them apart, use a smaller radius, or stop the motion sooner";
        if ends.iter().all(|station| station.is_circle()) {
            // Sheaves that are set off along their axles may pass each other.
            let offset = scope.tree().position(ends[0].carrier, ends[1].carrier);
            let apart = offset.squared() + (RADIUS_OVER_WIDTH * offset[2]).square() - size.square();
            guards.limit(
                scope,
                apart,
                Outcome::Fail,
                span,
                format!("cable `{cable}`: {first} and {second} overlap"),
                remedy,
            );
        }
        let message = match ends.map(Station::is_circle) {
            [true, false] => {
                format!("cable `{cable}`: {second} has reached {first}, or lies inside it as seen along the axle")
            }
            [false, _] => {
                format!("cable `{cable}`: {first} has reached {second}, or lies inside it as seen along the axle")
            }
            [true, true] => format!("cable `{cable}`: no straight part is left between {first} and {second}"),
        };
        for &clearance in &part.clearances {
            guards.limit(scope, clearance, Outcome::Fail, span, message.clone(), remedy);
        }
        if let Some(miss) = part.miss {
            let message =
                format!("cable `{cable}`: {first} and {second} are too close and too skew to have one clear tangent");
            let remedy = "move them apart, or turn them so that the cable lies nearer to their planes";
            guards.limit(scope, 1.0 - miss / (LARGEST_MISS * size).square(), Outcome::Fail, span, message, remedy);
        }
    }

    fn warn_of_steepness(&self, scope: &mut Scope, guards: &mut Guards, index: usize) {
        let cable = scope.owner();
        for (station, (reach, climb)) in self.stations[index..].iter().zip(self.parts[index].slopes) {
            if station.is_circle() && !climb.is_zero() {
                let margin = (STEEPEST_DEGREES.to_radians().tan() * reach).square() - climb.square();
                let message = format!(
                    "cable `{cable}` is more than {STEEPEST_DEGREES}° out of the plane of {}, so its force there is approximate",
                    station.title()
                );
                guards.limit(
                    scope,
                    margin,
                    Outcome::Warn,
                    station.span,
                    message,
                    "turn the frame so that its xy plane holds the cable",
                );
            }
        }
    }

    fn limit_wrap(&self, scope: &mut Scope, guards: &mut Guards, index: usize) {
        let (station, wrap, cable) = (&self.stations[index], self.wraps[index], scope.owner());
        let message = format!("cable `{cable}` lifts off {}", station.title());
        let remedy = "use a `ring`, which holds the cable from all sides, or move the pulley further into the cable";
        guards.limit(scope, wrap + GRAZING, Outcome::Fail, station.span, message, remedy);

        // Past half a turn the straight parts converge. If both reach the point where they meet, the cable crosses itself.
        let shorter = self.parts[index - 1].slopes[1].0.minimum(self.parts[index].slopes[0].0);
        let uncrossed = (1.0 + BARELY_CROSSED) * station.radius * (0.5 * wrap).sin() + shorter * (0.5 * wrap).cos();
        let plausible = scope.at_start(uncrossed);
        let other = if station.clockwise { "ccw" } else { "cw" };
        let message =
            format!("cable `{cable}` crosses itself at {}: its wrap looks the wrong way round", station.title());
        let remedy = format!(
            "write `wrap: {other}`, unless that is meant; it is seen from the frame's +z, walking the path in order"
        );
        guards.limit(scope, plausible, Outcome::WarnAtStart, station.span, message, &remedy);
    }

    /// The ends of a plain cord may meet, but nothing passes through a ring.
    fn limit_rings(&self, scope: &mut Scope, guards: &mut Guards) {
        let at_ring =
            |ends: &[Station]| !ends.iter().any(Station::is_circle) && ends.iter().any(|end| end.role == Role::Ring);
        let mut shortest = None;
        for ends in self.stations.windows(2).filter(|ends| at_ring(ends)) {
            let whole = || scope.at_start(self.parts.iter().map(|part| part.length).sum());
            let shortest = SHORTEST_AT_A_RING * *shortest.get_or_insert_with(whole);
            let apart = scope.tree().separation(ends[0].carrier, ends[1].carrier).0.squared() - shortest.square();
            let message = format!("cable `{}`: {} and {} meet", scope.owner(), ends[0].title(), ends[1].title());
            guards.limit(
                scope,
                apart,
                Outcome::Fail,
                ends[1].span,
                message,
                "move them apart, or stop the motion sooner",
            );
        }
    }
}
