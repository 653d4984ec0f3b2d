//! Two routes to one motion: an open chain in joint angles, and as free bodies pinned together.

use std::fmt::Write;

use dalembert::{Options, Simulation};
use fastrand::Rng;

use crate::throwing::between;
use crate::{model, run};

struct Link {
    /// The hinge's axis, in the link's axes and in its parent's.
    axis: [f64; 3],
    /// Where the next hinge is.
    tip: [f64; 3],
    body: String,
    angle: f64,
    rate: f64,
}

fn random_link(rng: &mut Rng) -> Link {
    let mut vector = |low, high| [(); 3].map(|()| between(rng, low, high));
    let (axis, tip, center, inertia) = (vector(-1.0, 1.0), vector(-0.6, 0.6), vector(-0.3, 0.3), vector(0.05, 0.09));
    let body = format!("{{mass: {}, center: {center:?}, inertia: {inertia:?}}}", between(rng, 0.5, 3.0));
    Link { axis, tip, body, angle: between(rng, -2.0, 2.0), rate: between(rng, -2.0, 2.0) }
}

/// The sections that the two forms share, given their coordinates and the frames `link0`, `link1`, ….
fn text(links: &[Link], coordinates: &str, frames: &str) -> String {
    let mut text = format!(
        "gravity: [0, 0, -9.81]\nsimulation: {{tolerance: 1e-10}}\ncoordinates:\n{coordinates}frames:\n{frames}"
    );
    let (mut bodies, mut outputs) = (String::from("bodies:\n"), String::from("outputs:\n"));
    for (i, link) in links.iter().enumerate() {
        writeln!(text, "  tip{i}: {{parent: link{i}, translate: {:?}}}", link.tip).unwrap();
        writeln!(bodies, "  link{i}: {}", link.body).unwrap();
        for axis in ["x", "y", "z"] {
            writeln!(outputs, "  end{i}{axis}: tip{i}.{axis}\n  spin{i}{axis}: link{i}.w{axis}").unwrap();
        }
    }
    text + &bodies + &outputs
}

fn in_joint_angles(links: &[Link]) -> String {
    let (mut coordinates, mut frames) = (String::new(), String::new());
    for (i, Link { axis, angle, rate, .. }) in links.iter().enumerate() {
        let parent = if i == 0 { "world".into() } else { format!("tip{}", i - 1) };
        writeln!(coordinates, "  q{i}: {{initial: {angle}, rate: {rate}}}").unwrap();
        writeln!(frames, "  link{i}: {{parent: {parent}, rotate: {{axis: {axis:?}, angle: q{i}}}}}").unwrap();
    }
    text(links, &coordinates, &frames)
}

/// Each hinge is two pins on its axis, which is one condition too many. The places and their rates are left for
/// the start to solve for; only the spins are taken from the other form.
fn as_free_bodies(links: &[Link], start: &Simulation) -> String {
    let (mut coordinates, mut frames, mut pins) = (String::new(), String::new(), String::from("constraints:\n"));
    let mut turns = Vec::new();
    for (i, Link { axis, angle, .. }) in links.iter().enumerate() {
        let parent = if i == 0 { "world".into() } else { format!("tip{}", i - 1) };
        turns.push(format!("{{axis: {axis:?}, angle: {angle}}}"));
        let spin = ["x", "y", "z"].map(|axis| start.get(&format!("spin{i}{axis}")).unwrap());
        writeln!(coordinates, "  x{i}: {{guess: 0}}\n  y{i}: {{guess: 0}}\n  z{i}: {{guess: 0}}").unwrap();
        writeln!(coordinates, "  R{i}: {{orientation: [{}], rate: {spin:?}}}", turns.join(", ")).unwrap();
        writeln!(frames, "  link{i}: {{translate: [x{i}, y{i}, z{i}], rotate: R{i}}}").unwrap();
        writeln!(frames, "  inner{i}: {{parent: link{i}, translate: {axis:?}}}").unwrap();
        writeln!(frames, "  outer{i}: {{parent: {parent}, translate: {axis:?}}}").unwrap();
        writeln!(pins, "  pin{i}: {{coincide: [link{i}, {parent}]}}\n  axle{i}: {{coincide: [inner{i}, outer{i}]}}")
            .unwrap();
    }
    text(links, &coordinates, &frames) + &pins
}

#[test]
fn joint_angles_and_pinned_bodies_move_alike() {
    for seed in 0..12 {
        let mut rng = Rng::with_seed(seed);
        let links: Vec<Link> = (0..rng.usize(1..=4)).map(|_| random_link(&mut rng)).collect();
        let jointed = model(&in_joint_angles(&links));
        let pinned = model(&as_free_bodies(&links, &jointed.start(&Options::new()).unwrap()));
        let [first, second] = [&jointed, &pinned].map(|model| run(model, &Options::new(), 1.0));
        for name in jointed.columns().into_iter().filter(|name| name.starts_with("end") || name.starts_with("spin")) {
            let (a, b) = (first.get(name).unwrap(), second.get(name).unwrap());
            assert!((a - b).abs() < 1e-7, "seed {seed}: {name} is {a} and {b}");
        }
        assert!(second.audit().constraint_error <= 1e-9 && second.audit().energy_error <= 1e-9, "{:?}", second.audit());
    }
}
