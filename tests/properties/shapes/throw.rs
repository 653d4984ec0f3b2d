//! One shape is thrown at another, which is either free and pulls it back by a spring, or fixed under gravity.

use std::f64::consts::FRAC_PI_2;

use dalembert::{Options, Simulation};
use fastrand::Rng;
use nalgebra::{Quaternion, UnitQuaternion};

use super::plain::{self, Figure, Kind, Pose, Vector};

const DURATION: f64 = 3.0;
const LOOKS: u8 = 30;
const MASSES: [f64; 2] = [1.0, 3.0];
/// For each unit of mass.
const INERTIA: [f64; 3] = [0.15, 0.2, 0.25];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Method {
    Exact,
    Stepping,
    Compliant,
}

pub(super) struct Throw<'a> {
    method: Method,
    kinds: &'a [Kind; 2],
    is_free: bool,
    pub(super) text: String,
}

fn list(numbers: &[f64]) -> String {
    format!("{numbers:?}")
}

fn shape(kind: &Kind) -> String {
    let parts = |it: &Vector| list(&it.as_slice()[..if kind.plane { 2 } else { 3 }]);
    let text = match &kind.figure {
        Figure::Rounded(points, radius) => match &points[..] {
            [_] => format!("{}: {radius}", if kind.plane { "circle" } else { "sphere" }),
            [from, to] => format!("capsule: {radius}, from: {}, to: {}", parts(from), parts(to)),
            _ => {
                let points: Vec<_> = points.iter().map(parts).collect();
                format!("{}: [{}]", if kind.plane { "polygon" } else { "hull" }, points.join(", "))
            }
        },
        Figure::Box(half) => format!("box: {}", parts(&(half * 2.0))),
        Figure::Cylinder(radius, half) => format!("cylinder: {radius}, from: [0, 0, -{half}], to: [0, 0, {half}]"),
        Figure::Ellipsoid(radii) => format!("ellipsoid: {}", parts(radii)),
        Figure::Profile(mean, wave, lobes) => {
            let radius = format!("({mean} + {wave}*cos({lobes}*s))");
            format!("profile: [{radius}*cos(s), {radius}*sin(s)], along: s")
        }
        Figure::HalfSpace => unreachable!(),
    };
    format!("shape: {{{text}, hollow: {}}}", kind.hollow)
}

/// The coordinates, the frame and the body of one that moves.
fn mover(kind: &Kind, index: usize, [at, angles, velocity, spin]: [Vector; 4]) -> [String; 3] {
    let (name, mass) = (["a", "b"][index], MASSES[index]);
    let axes = ["x", "y", "z"].iter().take(if kind.plane { 2 } else { 3 });
    let names: Vec<_> = axes.map(|axis| format!("{axis}{name}")).collect();
    let starts =
        names.iter().enumerate().map(|(i, it)| format!("  {it}: {{initial: {}, rate: {}}}\n", at[i], velocity[i]));
    let turn = match (kind.plane, angles.x, angles.y, angles.z) {
        (true, .., z) => format!("initial: {z}, rate: {}", spin.z),
        (_, x, y, z) => format!("orientation: [{{z: {z}}}, {{y: {y}}}, {{x: {x}}}], rate: {}", list(spin.as_slice())),
    };
    [
        format!("{}  R{name}: {{{turn}}}\n", starts.collect::<String>()),
        format!("  {name}: {{translate: [{}], rotate: R{name}, {}}}\n", names.join(", "), shape(kind)),
        format!("  {name}: {{mass: {mass}, inertia: {}}}\n", list(&INERTIA.map(|it| it * mass))),
    ]
}

impl<'a> Throw<'a> {
    /// A quarter start square to the other and on a coarse grid, so that corners, edges and faces meet exactly.
    pub(super) fn new(kinds: &'a [Kind; 2], seed: u64, method: Method) -> Self {
        let (mut rng, plane, is_floor) =
            (Rng::with_seed(seed), kinds[0].plane, matches!(kinds[1].figure, Figure::HalfSpace));
        let (is_free, is_square) = (rng.bool() && !is_floor, rng.u8(..4) == 0);
        let restitution = [0.0, 0.0, 0.4, 1.0][rng.usize(..4)];
        let friction = [0.0, 0.2 + 0.6 * rng.f64()][usize::from(rng.u8(..3) > 0)];
        let (along, about) = if plane { ([1.0, 1.0, 0.0], [0.0, 0.0, 1.0]) } else { ([1.0; 3], [1.0; 3]) };
        let mut random = |mask: [f64; 3]| Vector::from(mask).map(|size| size * (2.0 * rng.f64() - 1.0));
        let mut start = [random(along) * 0.6, random(about) * 3.0, random(along), random(about) * 3.0];
        if is_square {
            let quarters = (random(about) * 2.0).map(f64::round) * FRAC_PI_2;
            start = [(random(along) * 3.0).map(f64::round) / 4.0, quarters, Vector::zeros(), Vector::zeros()];
        }
        start[0].y = if is_floor { 1.25 } else { 2.0 };
        if kinds[1].hollow {
            (start[0], start[2]) = (start[0] / 8.0, start[2] * 4.0);
        }

        let [mut coordinates, mut frames, mut bodies] = mover(&kinds[0], 0, start);
        if is_free {
            let spin = if is_square { Vector::zeros() } else { random(about) };
            let other = mover(&kinds[1], 1, [Vector::zeros(), Vector::zeros(), Vector::zeros(), spin]);
            (coordinates, frames, bodies) = (coordinates + &other[0], frames + &other[1], bodies + &other[2]);
        } else if !is_floor {
            frames += &format!("  b: {{{}}}\n", shape(&kinds[1]));
        }
        let forces = match (is_free, kinds[1].hollow) {
            (true, true) => "",
            (true, false) if plane => "potential_energy: 2*((xa - xb)^2 + (ya - yb)^2)\n",
            (true, false) => "potential_energy: 2*((xa - xb)^2 + (ya - yb)^2 + (za - zb)^2)\n",
            (false, _) => "gravity: [0, -5, 0]\n",
        };
        let pair = if is_floor { "[a], planes: [world], normal: y" } else { ["[a, b]", "[b, a]"][seed as usize % 2] };
        let friction = if friction > 0.0 { format!(", friction: {friction}") } else { String::new() };
        let law = match method {
            Method::Compliant => format!("stiffness: 1e4, damping: {}", 2.0 * (1.0 - restitution)),
            Method::Stepping => format!("restitution: {}", restitution / 2.0),
            Method::Exact => format!("restitution: {restitution}"),
        };
        let steps = if method == Method::Stepping { ", method: stepping, step: 2e-3" } else { "" };
        let text = format!(
            "coordinates:\n{coordinates}frames:\n{frames}bodies:\n{bodies}{forces}\
             contacts: {{hit: {{shapes: {pair}, {law}{friction}}}}}\nsimulation: {{duration: {DURATION}{steps}}}\n"
        );
        Self { method, kinds, is_free, text }
    }

    /// The pose of one, and its momentum and angular momentum.
    fn body(&self, simulation: &Simulation, index: usize) -> (Pose, [Vector; 2]) {
        let name = ["a", "b"][index];
        let get = |pattern: &str| simulation.get(&pattern.replace('#', name)).unwrap_or(0.0);
        let vector = |patterns: [&str; 3]| Vector::from(patterns.map(get));
        let (rotation, spin) = if self.kinds[0].plane || index == 1 && !self.is_free {
            (UnitQuaternion::from_scaled_axis(Vector::z() * get("R#")), Vector::z() * get("der(R#)"))
        } else {
            let quaternion = Quaternion::from_parts(get("R#.qw"), vector(["R#.qx", "R#.qy", "R#.qz"]));
            (UnitQuaternion::new_normalize(quaternion), vector(["R#.wx", "R#.wy", "R#.wz"]))
        };
        let (at, momentum) = (vector(["x#", "y#", "z#"]), vector(["der(x#)", "der(y#)", "der(z#)"]) * MASSES[index]);
        let own = rotation * spin.component_mul(&Vector::from(INERTIA)) * MASSES[index];
        (Pose::from_parts(at.into(), rotation), [momentum, own + at.cross(&momentum)])
    }

    /// Raises `worst` to the overlap, the gain in energy and the change in momentum that it has seen.
    pub(super) fn judge(&self, worst: &mut [f64; 3]) -> Result<(), String> {
        let options = Options::new().max_steps(20_000).max_events(20_000);
        let mut simulation = crate::model(&self.text).start(&options).map_err(|error| error.to_string())?;
        // Steps and springs do overlap, and a spring's energy jumps where a sunk corner passes an edge.
        let [overlap, gain, drift] = match self.method {
            Method::Exact => [1e-8, 1e-6, 1e-6],
            Method::Stepping => [0.01, 0.3, 0.1],
            Method::Compliant => [0.1, 0.3, 1e-5],
        };
        let (mut energy, mut momenta) = (f64::INFINITY, None);
        for look in 0..=LOOKS {
            let time = DURATION * f64::from(look) / f64::from(LOOKS);
            simulation.advance_to(time).map_err(|error| error.to_string())?;
            let [(one, [p, l]), (two, [q, m])] = [0, 1].map(|index| self.body(&simulation, index));
            let [first_p, first_l] = *momenta.get_or_insert([p + q, l + m]);
            let total = simulation.get("energy.total").map_err(|error| error.to_string())?;
            let change = (p + q - first_p).norm().max((l + m - first_l).norm());
            let faults = [
                ("they overlap by", -plain::distance(self.kinds, [one, two]), overlap),
                ("energy is gained:", total - energy, gain),
                ("momentum changes by", if self.is_free { change } else { 0.0 }, drift),
            ];
            *worst = [0, 1, 2].map(|index| worst[index].max(faults[index].1));
            if let Some((fault, size, _)) =
                faults.into_iter().find(|&(_, size, allowed)| size > allowed || size.is_nan())
            {
                return Err(format!("{fault} {size:e} at t = {time}"));
            }
            energy = total;
        }
        let audit = simulation.audit();
        if audit.fallbacks > 0 && self.method != Method::Stepping || audit.min_gap.is_some_and(|gap| gap < -overlap) {
            let warnings: Vec<_> = simulation.warnings().iter().map(ToString::to_string).collect();
            return Err(format!("{} {audit:?}", warnings.concat()));
        }
        Ok(())
    }
}
