//! Random linkages: how their joints are written changes nothing, and each link obeys Newton and Euler.

use dalembert::Options;
use fastrand::Rng;

use crate::{model, run};

/// Each kind of joint, with how many motions it allows.
const KINDS: [(&str, usize); 8] = [
    ("hinge", 1),
    ("slider", 1),
    ("ball", 3),
    ("universal", 2),
    ("cylindrical", 2),
    ("planar", 3),
    ("free", 6),
    ("fixed", 0),
];

fn vector(random: &mut Rng) -> String {
    format!("{:?}", [(); 3].map(|()| f64::from(random.i32(-1000..=1000)) / 1000.0))
}

#[derive(Clone)]
struct Joint {
    kind: &'static str,
    /// 0 is the world.
    ends: [usize; 2],
    at: [String; 2],
    axes: [String; 2],
}

impl Joint {
    fn new(kind: &'static str, ends: [usize; 2], random: &mut Rng) -> Self {
        let (at, axes) = ([(); 2].map(|()| vector(random)), [(); 2].map(|()| vector(random)));
        Self { kind, ends, at: if kind == "rod" { at } else { [at[0].clone(), at[0].clone()] }, axes }
    }

    fn reversed(mut self) -> Self {
        self.ends.reverse();
        self.at.reverse();
        if self.kind == "universal" {
            self.axes.reverse();
        }
        self
    }

    fn text(&self) -> String {
        let ([a, b], [p, q], [u, v]) = (self.ends.map(link), &self.at, &self.axes);
        let rest = match self.kind {
            "rod" => format!("at: [{p}, {q}]"),
            "universal" => format!("at: {p}, axis: {u}, axis2: {v}"),
            "ball" | "free" | "fixed" => format!("at: {p}"),
            _ => format!("at: {p}, axis: {u}"),
        };
        format!("{{{}: [{a}, {b}], {rest}}}", self.kind)
    }
}

fn link(index: usize) -> String {
    if index == 0 { "world".to_owned() } else { format!("link{index}") }
}

struct Linkage {
    centres: Vec<String>,
    joints: Vec<Joint>,
}

impl Linkage {
    /// A chain from the world, closed into a loop that can still move, with a branch and a rod.
    fn new(random: &mut Rng) -> Self {
        let (mut joints, mut freedoms) = (Vec::new(), 0);
        while freedoms < 9 || joints.len() < 3 {
            let (kind, count) = KINDS[random.usize(..KINDS.len())];
            joints.push(Joint::new(kind, [joints.len(), joints.len() + 1], random));
            freedoms += count;
        }
        let links = joints.len();
        joints[links - 1].ends[1] = 0;
        joints.push(Joint::new("ball", [random.usize(1..links), links], random));
        joints.push(Joint::new("rod", [random.usize(..links), links], random));
        Self { centres: (0..links).map(|_| vector(random)).collect(), joints }
    }

    /// Each joint has a name from `names`, and they are written in that order.
    fn text(&self, names: &[usize]) -> String {
        let mut text = "gravity: [1, -9, 2]\nbodies:\n".to_owned();
        for (index, centre) in (1..).zip(&self.centres) {
            text += &format!("  link{index}: {{mass: 2, center: {centre}, inertia: 0.3}}\n");
        }
        let mut lines: Vec<String> =
            names.iter().zip(&self.joints).map(|(name, joint)| format!("  j{name:02}: {}\n", joint.text())).collect();
        lines.sort();
        text += &format!("joints:\n{}definitions:\n", lines.concat());
        let mut outputs = "outputs:\n".to_owned();
        for (index, centre) in (1..).zip(&self.centres) {
            let place = |point: &str| {
                let along = ["x", "y", "z"].map(|axis| format!("({point}).{axis}*link{index}.e{axis}"));
                format!("(link{index}.position + {})", along.join(" + "))
            };
            let (mut force, mut moment) = ("2*[1, -9, 2]".to_owned(), "[0, 0, 0]".to_owned());
            for (name, joint) in names.iter().zip(&self.joints).filter(|it| it.1.ends.contains(&index)) {
                let [f, m] = ["f", "m"].map(|it| format!("[j{name:02}.{it}x, j{name:02}.{it}y, j{name:02}.{it}z]"));
                let on_b = ["x", "y", "z"].map(|it| format!("({}).{it}*{}.e{it}", joint.at[1], link(joint.ends[1])));
                let arm = format!("{}.position + {} - centre{index}", link(joint.ends[1]), on_b.join(" + "));
                let sign = if joint.ends[1] == index { '+' } else { '-' };
                force += &format!(" {sign} {f}");
                moment += &format!(" {sign} ({m} + cross({arm}, {f}))");
            }
            let spin = ["x", "y", "z"].map(|axis| format!("link{index}.w{axis}*link{index}.e{axis}")).join(" + ");
            text += &format!("  centre{index}: \"{}\"\n", place(centre));
            outputs += &format!("  newton{index}: \"norm({force} - 2*der(der(centre{index})))\"\n");
            outputs += &format!("  euler{index}: \"norm({moment} - 0.3*der({spin}))\"\n");
            for axis in ["x", "y", "z"] {
                outputs += &format!("  {axis}{index}: \"{}.{axis}\"\n", place("[1, 2, 3]"));
            }
        }
        text + &outputs
    }
}

#[test]
fn a_linkage_moves_the_same_whatever_the_order_and_direction_of_its_joints() {
    for seed in 0..12 {
        let random = &mut Rng::with_seed(seed);
        let written = Linkage::new(random);
        let flips: Vec<bool> = written.joints.iter().map(|_| random.bool()).collect();
        let joints =
            written.joints.iter().zip(&flips).map(|(it, &flip)| if flip { it.clone().reversed() } else { it.clone() });
        let rewritten = Linkage { centres: written.centres.clone(), joints: joints.collect() };
        let names: Vec<usize> = (0..flips.len()).collect();
        let mut other_names = names.clone();
        random.shuffle(&mut other_names);

        let texts = [written.text(&names), rewritten.text(&other_names)];
        let [first, second] = texts.each_ref().map(|text| run(&model(text), &Options::new().tolerance(1e-10), 0.25));
        let assert_near = |a: f64, b: f64, what: &str| {
            assert!((a - b).abs() < 1e-6, "seed {seed}, {what}: {a} and {b}\n{}\n{}", texts[0], texts[1]);
        };
        assert!(first.get("energy.kinetic").unwrap() > 1e-3, "seed {seed} does not move");
        for index in 1..=written.centres.len() {
            for name in ["x", "y", "z"].map(|axis| format!("{axis}{index}")) {
                assert_near(first.get(&name).unwrap(), second.get(&name).unwrap(), &name);
            }
            for name in ["newton", "euler"].map(|law| format!("{law}{index}")) {
                [&first, &second].iter().for_each(|end| assert_near(end.get(&name).unwrap(), 0.0, &name));
            }
        }
        for (index, joint) in written.joints.iter().enumerate().filter(|it| ["hinge", "slider"].contains(&it.1.kind)) {
            let other = second.get(&format!("j{:02}", other_names[index])).unwrap();
            assert_near(
                first.get(&format!("j{index:02}")).unwrap(),
                if flips[index] { -other } else { other },
                joint.kind,
            );
        }
    }
}

/// The joint holds a frame of the link, and not the link itself.
#[test]
fn a_joint_to_a_frame_places_the_link_that_carries_it() {
    let pendulum = |ends: &str| {
        let text = format!(
            "gravity: [0, -10]
bodies: {{bob: {{mass: 1, center: [3, 1]}}}}
frames: {{arm: {{parent: bob, translate: [2, 0]}}, eye: {{parent: arm, translate: [1, 0], rotate: 90 deg}}}}
joints: {{pin: {{hinge: {ends}}}}}
outputs: {{a: der(der(pin)), x: eye.x, turn: eye.yaw}}"
        );
        crate::values(&run(&model(&text), &Options::new(), 0.0), ["a", "x", "turn"])
    };
    // The eye's x is the link's y, so the mass starts level with the pivot, 1 from it.
    for (ends, acceleration) in [("[world, eye]", -10.0), ("[eye, world]", 10.0)] {
        let [a, x, turn] = pendulum(ends);
        assert!((a - acceleration).abs().max(x.abs()).max(turn.abs()) < 1e-12, "{ends}: {a} {x} {turn}");
    }
}
