//! Random mechanisms, with every kind of joint: the recursive forms against the Lagrangian that defines them.

use std::fmt::Write;

use dalembert_system::{Kernel, Outcome};
use fastrand::Rng;
use nalgebra::{Matrix3, Vector3};

use crate::rig::{Rig, assert_near, within};

/// The sections of a model; frames are `f0`, `f1`, …, and each has a body centred on `c0`, `c1`, ….
#[derive(Default)]
struct Mechanism {
    coordinates: String,
    frames: String,
    parents: Vec<Option<usize>>,
    masses: Vec<(f64, Matrix3<f64>)>,
    scalars: usize,
}

const GRAVITY: [f64; 3] = [1.0, -2.0, -9.0];

impl Mechanism {
    /// In a `plain` one each coordinate is one joint, as the articulated-body algorithm needs.
    fn random(random: &mut Rng, plain: bool) -> Self {
        let mut mechanism = Self::default();
        for i in 0..random.usize(1..5) {
            let parent = random.usize(0..=i).checked_sub(1);
            let translate = [(); 3].map(|()| mechanism.amount(random, plain)).join(", ");
            let turns: Vec<String> = (0..random.usize(1..3)).map(|k| mechanism.turn(random, plain, (i, k))).collect();
            let (name, turns) = (parent.map_or("world".to_owned(), |parent| format!("f{parent}")), turns.join(", "));
            writeln!(mechanism.frames, "  f{i}: {{parent: {name}, translate: [{translate}], rotate: [{turns}]}}")
                .unwrap();
            writeln!(mechanism.frames, "  c{i}: {{parent: f{i}, translate: [0.1, -0.2, 0.{i}]}}").unwrap();
            let root = Matrix3::from_fn(|_, _| within(random, 0.5));
            mechanism.masses.push((1.0 + random.f64(), root * root.transpose() + Matrix3::identity()));
            mechanism.parents.push(parent);
        }
        let lift = mechanism.scalar(random);
        let last = mechanism.masses.len();
        writeln!(mechanism.frames, "  f{last}: {{parent: f0, translate: [0, 0, {lift}]}}").unwrap();
        writeln!(mechanism.frames, "  c{last}: {{parent: f{last}, translate: [0.1, -0.2, 0.{last}]}}").unwrap();
        mechanism.masses.push((2.0, Matrix3::identity()));
        mechanism.parents.push(Some(0));
        mechanism
    }

    fn scalar(&mut self, random: &mut Rng) -> String {
        let name = format!("q{}", self.scalars);
        self.scalars += 1;
        writeln!(self.coordinates, "  {name}: {{initial: {}, rate: {}}}", within(random, 1.0), within(random, 2.0))
            .unwrap();
        name
    }

    fn amount(&mut self, random: &mut Rng, plain: bool) -> String {
        match random.u8(0..8) {
            0 | 1 => self.scalar(random),
            2 => format!("0.3*sin({}*t + 1)", within(random, 3.0)),
            3 if !plain && self.scalars > 0 => format!("cos(q{} + t)", random.usize(0..self.scalars)),
            4 => "0".to_owned(),
            5 => "size".to_owned(),
            _ => within(random, 1.0).to_string(),
        }
    }

    fn turn(&mut self, random: &mut Rng, plain: bool, (frame, index): (usize, usize)) -> String {
        match random.u8(0..7) {
            0 if index == 0 => {
                let [a, b, c, d] = [(); 4].map(|()| within(random, 2.0));
                writeln!(
                    self.coordinates,
                    "  R{frame}: {{orientation: [{{x: {a}}}, {{z: {b}}}], rate: [{c}, {d}, 1]}}"
                )
                .unwrap();
                format!("R{frame}")
            }
            1 => format!("{{axis: [1, -2, size], angle: {}}}", self.amount(random, plain)),
            2 if !plain => {
                format!("{{axis: [{}, 2, t], angle: 1 + {}}}", self.amount(random, plain), self.amount(random, plain))
            }
            kind => format!("{{{}: {}}}", ["x", "y", "z", "z"][usize::from(kind % 4)], self.amount(random, plain)),
        }
    }

    fn skeleton(&self) -> String {
        format!("parameters: {{size: 0.4}}\ncoordinates:\n{}frames:\n{}", self.coordinates, self.frames)
    }

    fn with_bodies(&self) -> String {
        let mut text = format!("{}gravity: {GRAVITY:?}\nbodies:\n", self.skeleton());
        for (i, (mass, tensor)) in self.masses.iter().enumerate() {
            let inertia = [(0, 0), (1, 1), (2, 2), (0, 1), (0, 2), (1, 2)].map(|entry| tensor[entry]);
            writeln!(text, "  f{i}: {{mass: {mass}, center: [0.1, -0.2, 0.{i}], inertia: {inertia:?}}}").unwrap();
        }
        text
    }

    fn with_energies(&self) -> String {
        let (mut kinetic, mut potential) = (String::from("0"), String::from("0"));
        for (i, (mass, tensor)) in self.masses.iter().enumerate() {
            for (j, a) in "xyz".chars().enumerate() {
                write!(kinetic, " + {mass}/2*der(c{i}.{a})^2").unwrap();
                write!(potential, " - {mass}*({})*c{i}.{a}", GRAVITY[j]).unwrap();
                for (k, b) in "xyz".chars().enumerate() {
                    write!(kinetic, " + ({})/2*f{i}.w{a}*f{i}.w{b}", tensor[(j, k)]).unwrap();
                }
            }
        }
        format!("{}kinetic_energy: {kinetic}\npotential_energy: {potential}\n", self.skeleton())
    }
}

fn mechanisms(count: u64) -> impl Iterator<Item = Mechanism> {
    (0..count).map(|seed| Mechanism::random(&mut Rng::with_seed(seed), seed % 2 == 0))
}

/// Whether the joints are independent, so that accelerations mean something.
fn is_regular(rig: &Rig) -> bool {
    rig.terms().mass.symmetric_eigenvalues().min() > 1e-4
}

#[test]
fn bodies_give_the_equations_of_their_lagrangian() {
    let mut solved = 0;
    for mechanism in mechanisms(120) {
        let text = mechanism.with_bodies();
        let (mut cheap, mut literal) = (Rig::new(&text), Rig::new(&mechanism.with_energies()));
        cheap.set("t", 0.7);
        literal.set("t", 0.7);
        let (terms, expected) = (cheap.terms(), literal.terms());
        assert_near(terms.mass.as_slice(), expected.mass.as_slice(), 1e-12, &text);
        assert_near(terms.forces.as_slice(), expected.forces.as_slice(), 1e-12, &text);
        assert_near(&[terms.power], &[expected.power], 1e-11, &text);
        assert_near(&cheap.evaluate(Kernel::Energy), &literal.evaluate(Kernel::Energy), 1e-12, &text);
        if is_regular(&literal) {
            let accelerations = expected.mass.lu().solve(&expected.forces).unwrap();
            assert_near(cheap.accelerations(), accelerations.as_slice(), 1e-8, &text);
            assert_near(literal.accelerations(), accelerations.as_slice(), 1e-8, &text);
            solved += 1;
        }
    }
    assert!(solved > 60, "{solved}");
}

#[test]
fn angular_velocities_and_relative_positions_agree_with_the_poses() {
    for mechanism in mechanisms(60) {
        let last = mechanism.masses.len() - 2;
        let outputs = "xyz".chars().map(|a| format!("w{a}: f{last}.w{a}, p{a}: c{last}.{a}@f1")).collect::<Vec<_>>();
        let text = format!("{}outputs: {{{}}}", mechanism.with_bodies(), outputs.join(", "));
        let rig = Rig::new(&text);
        let first = 12 * (1 + 2 * last) + 3;
        let moving = &rig.flow()[..=rig.layout.positions];
        let turning = Matrix3::from_row_slice(&rig.slope(Kernel::Scene, moving)[first..first + 9]);
        let spin = rig.pose(&format!("f{last}")).1.transpose() * turning;
        assert_near(&rig.columns(["wx", "wy", "wz"]), &[spin[(2, 1)], spin[(0, 2)], spin[(1, 0)]], 1e-12, &text);
        let (origin, rotation) = rig.pose("f1");
        let seen = rotation.transpose() * (rig.pose(&format!("c{last}")).0 - origin);
        assert_near(&rig.columns(["px", "py", "pz"]), seen.as_slice(), 1e-12, &text);
    }
}

const FORCES: &str = "
states: {z: {initial: 0.3, rate: der(q0) - z}}
potential_energy: z*q0^2 + sin(t)*f1.x*der(q0)
loads:
  jet: {frame: c1, force: [1, t, der(q0)], torque: [z, 2, 3], axes: f0}
  motor: {coordinate: q0, force: 2 - der(q0)}
springs:
  coil: {frames: [c0, c1], length: 0.5 + z*t, stiffness: 30, damping: 2, force: coil.rate^3}
  twist: {extension: q0*t - z + c1.y, stiffness: 7, damping: 3}
frictions:
  rub: {frame: f1, along: f0, coulomb: 0.3, breakaway: 0.5, breakaway_velocity: 2, viscous: 0.2}
cables:
  cord: {path: [{point: world}, {ring: c0}, {winch: c1, radius: 0.001, wrap: cw}], length: 0.1 + z/10, stiffness: 50, damping: 0.1}
";

#[test]
fn the_hamiltonian_changes_at_the_power() {
    for mechanism in mechanisms(60) {
        let text = mechanism.with_bodies() + FORCES;
        let mut rig = Rig::new(&text);
        rig.set("t", 0.7);
        if is_regular(&rig) && rig.passed(Outcome::Fail).is_empty() {
            assert_near(&[rig.rate_of("energy.total")], &[rig.terms().power], 1e-8, &text);
        }
    }
}

/// The column of a coordinate that bends every link passes each link once, not once for each link below it.
#[test]
fn a_beam_of_many_links_bent_by_one_coordinate_has_the_inertia_of_its_closed_form() {
    const LINKS: usize = 2000;
    let (mut frames, mut bodies) = (String::new(), String::new());
    for i in 1..=LINKS {
        write!(frames, "f{i}: {{parent: f{}, translate: [1, 0], rotate: bend}}, ", i - 1).unwrap();
        write!(bodies, "f{i}: {{mass: 1}}, ").unwrap();
    }
    let rig = Rig::new(&format!("coordinates: {{bend: 0}}\nframes: {{f0: {{}}, {frames}}}\nbodies: {{{bodies}}}"));
    // While it is straight, mass i rises at 1 + 2 + … + (i − 1) times the rate.
    let inertia: f64 = (1..=LINKS).map(|i| ((i * (i - 1) / 2) as f64).powi(2)).sum();
    assert_near(&[rig.terms().mass[(0, 0)]], &[inertia], 1e-12, "");
}

#[test]
fn rows_are_the_derivatives_of_their_values() {
    let rows = "
constraints: {pin: {coincide: [c0, c1]}, curve: c1.x@f0 = sin(t)*q0, roll: {no_slip: [f0, f1], at: c1}}
contacts:
  wall: {points: [c1], planes: [f0, world], normal: -x, radius: 0.1, friction: 0.3}
  balls: {spheres: [c0, c1], radius: 0.01, friction: 0.3}";
    for mechanism in mechanisms(40) {
        let text = mechanism.with_bodies() + rows;
        let mut rig = Rig::new(&text);
        let (layout, step) = (rig.layout, 1e-5);
        rig.inputs[layout.acceleration_range()].iter_mut().zip(1..).for_each(|(value, i)| *value = f64::from(i).sin());
        let flow = [&[1.0], &rig.evaluate(Kernel::Terms)[..layout.positions], rig.accelerations()].concat();
        let now = rig.rows();
        let [after, before] = [step, -2.0 * step].map(|step| {
            rig.inputs.iter_mut().zip(&flow).for_each(|(value, rate)| *value += step * rate);
            rig.rows()
        });
        for (((now, _), (after, _)), (before, _)) in now.iter().zip(&after).zip(&before) {
            let change = |part: usize| (after[part] - before[part]) / (2.0 * step);
            let speed = if after[0] == 0.0 && before[0] == 0.0 { now[1] } else { change(0) };
            assert_near(&now[1..], &[speed, change(1)], 1e-5, &text);
        }
    }
}

#[test]
fn a_reaction_is_the_rate_of_momentum_of_all_that_the_frame_carries_less_the_loads_on_it() {
    for mechanism in mechanisms(40) {
        let mut text = mechanism.with_bodies();
        text += "loads: {push: {frame: c1, force: [3, 1, 2], torque: [0.5, 0, 1]}}\n";
        text += "outputs: {fx: f1.fx, fy: f1.fy, fz: f1.fz, mx: f1.mx, my: f1.my, mz: f1.mz";
        for (i, a) in (0..mechanism.masses.len()).flat_map(|i| "xyz".chars().map(move |a| (i, a))) {
            write!(text, ", a{i}{a}: der(der(c{i}.{a})), w{i}{a}: f{i}.w{a}, e{i}{a}: der(f{i}.w{a})").unwrap();
        }
        let rig = Rig::new(&(text.clone() + "}"));
        if !is_regular(&rig) {
            continue;
        }
        let vector = |name: &str| Vector3::from(["x", "y", "z"].map(|axis| rig.column(&format!("{name}{axis}"))));
        let ((origin, axes), push) = (rig.pose("f1"), Vector3::new(3.0, 1.0, 2.0));
        let (mut force, mut moment) = (-push, -(rig.pose("c1").0 - origin).cross(&push) - Vector3::new(0.5, 0.0, 1.0));
        for (i, (mass, tensor)) in mechanism.masses.iter().enumerate() {
            if std::iter::successors(Some(i), |&frame| mechanism.parents[frame]).any(|frame| frame == 1) {
                let ((centre, rotation), spin) = (rig.pose(&format!("c{i}")), vector(&format!("w{i}")));
                let needed = *mass * (vector(&format!("a{i}")) - Vector3::from(GRAVITY));
                force += needed;
                moment += (centre - origin).cross(&needed);
                moment += rotation * (tensor * vector(&format!("e{i}")) + spin.cross(&(tensor * spin)));
            }
        }
        assert_near((axes * vector("f")).as_slice(), force.as_slice(), 1e-9, &text);
        assert_near((axes * vector("m")).as_slice(), moment.as_slice(), 1e-9, &text);
    }
}
