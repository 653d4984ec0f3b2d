//! Cables, against a plain construction of their path and against closed forms.

use std::f64::consts::{PI, TAU};
use std::fmt::Write;
use std::sync::Arc;

use dalembert_runtime::{Setup, Simulation};
use dalembert_system::{Kernel, Outcome};
use fastrand::Rng;
use nalgebra::{Matrix3, Vector3};

use crate::rig::{Rig, assert_near, within};

/// Stations `s0`, `s1`, … that zigzag along x, each on its own slide and hinge. A radius is signed, and 0 for a point.
struct Reeving {
    text: String,
    radii: Vec<f64>,
}

impl Reeving {
    fn random(random: &mut Rng, tilt: f64) -> Self {
        let count = random.usize(3..7);
        let (mut coordinates, mut frames, mut bodies, mut path) = <(String, String, String, String)>::default();
        let mut radii = Vec::new();
        for i in 0..count {
            let side = if i % 2 == 0 { -1.0 } else { 1.0 };
            let [x, y, z, lean, slide, swing] = [0.2, 0.3, tilt, tilt, 2.0, 2.0].map(|size| within(random, size));
            let (x, y, flipped) = (x + 1.5 * i as f64, y + side, random.bool());
            let hinge = if tilt > 0.0 { "y" } else { "z" };
            let turns = format!("{{x: {lean} + {} deg}}, {{{hinge}: a{i}}}", if flipped { 180 } else { 0 });
            writeln!(coordinates, "  d{i}: {{initial: 0, rate: {slide}}}").unwrap();
            writeln!(coordinates, "  a{i}: {{initial: {}, rate: {swing}}}", within(random, tilt)).unwrap();
            writeln!(frames, "  s{i}: {{translate: [{x} + d{i}, {y} - d{i}/2, {z}], rotate: [{turns}]}}").unwrap();
            writeln!(bodies, "  s{i}: {{mass: 1, inertia: 1}}").unwrap();
            let (is_end, radius) = (i == 0 || i == count - 1, 0.1 + 0.3 * random.f64());
            let (wrap, sense) = if (side > 0.0) == flipped { ("ccw", 1.0) } else { ("cw", -1.0) };
            let is_circle = random.u8(0..4) > u8::from(is_end);
            let kind = [["ring", "pulley"], ["point", "winch"]][usize::from(is_end)][usize::from(is_circle)];
            let circle = if is_circle { format!(", radius: {radius}, wrap: {wrap}") } else { String::new() };
            write!(path, "{{{kind}: s{i}{circle}}}, ").unwrap();
            radii.push(if is_circle { sense * radius } else { 0.0 });
        }
        let cable = format!("cables: {{rope: {{path: [{path}], length: 1, stiffness: 10, damping: 0.1}}}}");
        Self { text: format!("coordinates:\n{coordinates}frames:\n{frames}bodies:\n{bodies}{cable}\n"), radii }
    }

    /// The free length, and that plus what lies on the winches beyond their frames' −x axes. Each tangent is found by
    /// going to and fro between its circles.
    fn construct(&self, rig: &Rig) -> (f64, [f64; 2]) {
        let poses: Vec<(Vector3<f64>, Matrix3<f64>)> =
            (0..self.radii.len()).map(|i| rig.pose(&format!("s{i}"))).collect();
        let touch = |i: usize, from: Vector3<f64>, arriving: f64| {
            let ((origin, axes), radius) = (poses[i], self.radii[i].abs());
            let seen = axes.transpose() * (from - origin);
            let angle = seen.y.atan2(seen.x) + arriving * self.radii[i].signum() * (radius / seen.xy().norm()).acos();
            (origin + axes * Vector3::new(angle.cos(), angle.sin(), 0.0) * radius, angle)
        };
        let (mut length, mut arrivals, mut departures) = (0.0, vec![0.0], Vec::new());
        for i in 1..poses.len() {
            let mut ends = [(poses[i - 1].0, 0.0), (poses[i].0, 0.0)];
            for _ in 0..200 {
                ends[0] = touch(i - 1, ends[1].0, -1.0);
                ends[1] = touch(i, ends[0].0, 1.0);
            }
            length += (ends[1].0 - ends[0].0).norm();
            departures.push(ends[0].1);
            arrivals.push(ends[1].1);
        }
        let last = poses.len() - 1;
        for (i, radius) in self.radii.iter().enumerate().take(last).skip(1) {
            length += radius.abs() * (radius.signum() * (departures[i] - arrivals[i])).rem_euclid(TAU);
        }
        (length, [self.radii[0] * departures[0], -self.radii[last] * arrivals[last]])
    }
}

fn reevings() -> impl Iterator<Item = (Reeving, Rig)> {
    (0..90).map(|seed| {
        let reeving = Reeving::random(&mut Rng::with_seed(seed), [0.0, 0.3, 0.8][seed as usize % 3]);
        let rig = Rig::new(&reeving.text);
        assert_eq!(rig.passed(Outcome::Fail), [""; 0], "{}", reeving.text);
        (reeving, rig)
    })
}

#[test]
fn the_length_is_that_of_a_plain_construction() {
    for (reeving, rig) in reevings() {
        assert_near(&[rig.column("rope.length")], &[reeving.construct(&rig).0], 1e-13, &reeving.text);
    }
}

#[test]
fn the_force_is_the_tension_times_the_gradient_of_that_length() {
    for (reeving, mut rig) in reevings() {
        rig.inputs[rig.layout.rate_range()].fill(0.0);
        let (forces, tension, step) = (rig.terms().forces, rig.column("rope.tension"), 1e-5);
        let pull = |index: usize| {
            let [after, before, _] = [step, -2.0 * step, step].map(|step| {
                rig.inputs[index] += step;
                let (free, wound) = reeving.construct(&rig);
                free + wound[0] + wound[1]
            });
            -tension * (after - before) / (2.0 * step)
        };
        let expected: Vec<f64> = (1..=forces.len()).map(pull).collect();
        assert!(tension > 1.0);
        assert_near(forces.as_slice(), &expected, 1e-8, &reeving.text);
    }
}

#[test]
fn energy_changes_at_the_power_of_the_damping() {
    for (reeving, rig) in reevings() {
        let loss = -0.1 * rig.rate_of("rope.elongation").powi(2);
        assert_near(&[rig.rate_of("energy.total"), rig.terms().power], &[loss; 2], 1e-10, &reeving.text);
    }
}

#[test]
fn an_inextensible_run_is_a_row_with_the_derivatives_of_its_length() {
    for (reeving, _) in reevings().take(30) {
        let text = reeving.text.replace("length: 1, stiffness: 10, damping: 0.1", "length: 30 + sin(2*t + 1)");
        let text = text.replace("{translate: [", "{translate: [sin(t)/2 + ").replace("}]}\n", "}, {z: t^2 + t}]}\n");
        let mut rig = Rig::new(&(text.clone() + "outputs: {rate: der(rope.elongation), change: der(rate)}"));
        rig.inputs[rig.layout.acceleration_range()].fill(0.7);
        let expected = rig.columns(["rope.elongation", "rate", "change"]).map(|value| -value);
        assert_near(&rig.rows()[0].0, &expected, 1e-10, &text);
    }
}

#[test]
fn runs_keep_their_energy_through_slack_and_taut() {
    for (seed, (reeving, _)) in reevings().enumerate().take(30) {
        let law = ["stiffness: 1000, damping: 1", "restitution: 0.5"][seed % 2];
        let text = reeving.text.replace("length: 1, stiffness: 10, damping: 0.1", law);
        let rig = Rig::new(&(text.clone() + "gravity: [3, 0]\nsimulation: {duration: 0.15, tolerance: 1e-9}"));
        let mut simulation = Simulation::new(Arc::new(rig.system), &Setup::default()).unwrap();
        simulation.run(&mut ()).unwrap_or_else(|error| panic!("{error}\n{text}"));
        assert_near(&[simulation.statistics().energy_error], &[0.0], 1e-8, &text);
    }
}

#[test]
fn reactions_on_all_stations_balance() {
    for (reeving, _) in reevings().take(12) {
        let count = reeving.radii.len();
        let names =
            (0..count).flat_map(|i| ["fx", "fy", "fz", "mx", "my", "mz"].map(|load| format!("{load}{i}: s{i}.{load}")));
        let text = format!("{}outputs: {{{}}}", reeving.text, names.collect::<Vec<_>>().join(", "));
        let mut rig = Rig::new(&text);
        rig.inputs[rig.layout.rate_range()].fill(0.0);
        rig.inputs[rig.layout.acceleration_range()].fill(0.0);
        let (mut force, mut moment) = (Vector3::zeros(), Vector3::zeros());
        for i in 0..count {
            let (origin, axes) = rig.pose(&format!("s{i}"));
            let load = |kind| axes * Vector3::from(["x", "y", "z"].map(|axis| rig.column(&format!("{kind}{axis}{i}"))));
            force += load("f");
            moment += load("m") + origin.cross(&load("f"));
            assert!(load("f").norm() > 1.0);
            if i > 0 && i + 1 < count {
                assert_near(&[rig.column(&format!("mz{i}"))], &[0.0], 1e-10, &text);
            }
        }
        assert_near(&[force.norm(), moment.norm()], &[0.0; 2], 1e-9, &text);
    }
}

fn over_a_post(end: &str, wrap: &str) -> Rig {
    Rig::new(&format!(
        "coordinates: {{a: 0}}
kinetic_energy: der(a)^2
frames: {{start: {{translate: [-2, 1]}}, post: {{}}, arm: {{rotate: -a}}, end: {{parent: arm, translate: {end}}}}}
cables: {{cord: {{path: [{{point: start}}, {{pulley: post, radius: 1, wrap: {wrap}}}, {{point: end}}]}}}}"
    ))
}

#[test]
fn a_wrap_grows_through_many_turns_and_lifts_off_below_zero() {
    let mut rig = over_a_post("[2, 1]", "cw");
    for angle in (0..20).chain((0..20).rev()).map(f64::from) {
        rig.set("a", angle);
        assert_near(&rig.columns(["cord.length", "cord.elongation"]), &[4.0 + angle, angle], 1e-13, "");
        assert!(rig.passed(Outcome::Fail).is_empty() && rig.passed(Outcome::Remember).is_empty());
    }
    rig.inputs[1] = 2.0;
    assert_eq!(rig.passed(Outcome::Remember).len(), 1);
    rig.set("a", -1e-3);
    assert_eq!(rig.passed(Outcome::Fail), ["cable `cord` lifts off the pulley `post`"]);
}

#[test]
fn a_point_inside_a_pulley_is_named_and_all_stays_finite() {
    for end in ["[0.5, 0]", "[1, 0]", "[1e-9, 0]", "[0, 0]"] {
        let rig = over_a_post(end, "cw");
        assert!(rig.passed(Outcome::Fail)[0].contains("the end at `end` has reached the pulley `post`"));
        assert!(rig.evaluate(Kernel::Outputs).iter().all(|value| value.is_finite()));
    }
}

#[test]
fn a_cable_that_crosses_itself_gets_a_warning() {
    assert_eq!(over_a_post("[0, -3]", "cw").passed(Outcome::WarnAtStart).len(), 0);
    assert_eq!(over_a_post("[-2, 1]", "cw").passed(Outcome::WarnAtStart).len(), 0);
    assert_eq!(over_a_post("[0, -3]", "ccw").passed(Outcome::WarnAtStart).len(), 1);
}

#[test]
fn winches_and_idle_pulleys_turn_with_the_cable() {
    let mut rig = Rig::new(
        "coordinates: {y: -5, drum: 0}
kinetic_energy: der(y)^2 + der(drum)^2
frames: {hook: {translate: [0.1, y]}, top: {translate: [0.3, 0]}, shaft: {translate: [0.6, -9, 1], rotate: drum},
  winch: {parent: shaft, translate: [0, 0, -1]}}
cables:
  rope:
    path:
      - {point: world}
      - {pulley: hook, radius: 0.1, wrap: ccw}
      - {pulley: top, radius: 0.1, wrap: cw}
      - {winch: winch, radius: 0.2, wrap: ccw}",
    );
    // The drum takes in 4 m at once, which lifts the hook by 2 m.
    rig.set("drum", 20.0);
    rig.set("y", -3.0);
    let found = rig.columns(["rope.elongation", "rope.length", "rope.hook.angle", "rope.top.angle"]);
    assert_near(&found, &[0.0, 15.0 + 0.2 * PI, 20.0, -40.0], 1e-13, "");
    rig.set("y", -0.15);
    assert!(rig.passed(Outcome::Fail).is_empty());
}

#[test]
fn a_block_pulled_into_its_sheave_is_named() {
    let mut rig = Rig::new(
        "coordinates: {y: -1}
kinetic_energy: der(y)^2
frames: {top: {}, block: {translate: [0, y]}, a: {translate: [-3, 3]}, b: {translate: [-3, -3]}}
cables: {rope: {path: [{point: a}, {pulley: top, radius: 0.1, wrap: cw}, {pulley: block, radius: 0.2, wrap: cw}, {point: b}]}}",
    );
    rig.set("y", -0.29);
    assert_eq!(rig.passed(Outcome::Fail), ["cable `rope`: the pulley `top` and the pulley `block` overlap"]);
}
