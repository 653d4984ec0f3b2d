//! A model moves the same alone and as a part, wherever it is put, and a mirrored part moves as the mirror image.

use std::fs;

use dalembert::{Model, Options, Simulation};
use fastrand::Rng;

use crate::run;

const MODELS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../models");

/// Every element, and every way to ask a frame something, with no symmetry.
const MACHINE: &str = "
coordinates: {x: {initial: 0.1, rate: 0.4}, y: 0.2, hinge: {initial: 0.2, rate: 1}}
gravity: [1, -9, 2]
frames:
  cart: {translate: [x, 0.1, 0.2], rotate: {axis: [1, 2, 3], angle: 0.3}}
  tip: {parent: arm, translate: [0.5, 0.2, 0.1], rotate: [{x: 0.2}, {y: 0.3}, 0.4]}
  eye: {parent: bob, translate: [0.6, -0.3, 0.2]}
  wall: {translate: [0.3, -0.05, 0], rotate: {x: 0.1}}
  hook: {translate: [2, 1, 0]}
  sheave: {translate: [3, 2, 0]}
  weight: {translate: [3.2, y, 0]}
  end: {parent: link, translate: [5, 0.5, 0.2]}
  post: {translate: [5, 0.5, 0.2]}
bodies:
  cart: {mass: 3, inertia: 1}
  arm: {mass: 1, center: [0.2, 0.1, 0.3], inertia: [0.3, 0.4, 0.5, 0.02, 0.03, 0.04]}
  bob: {density: 900, shape: {box: [0.1, 0.2, 0.15], translate: [0.6, 0, 0.2], rotate: {axis: [1, 1, 0], angle: 1}}}
  weight: {mass: 1}
  link: {mass: 1, center: [5.3, 0.1, 0], inertia: [0.1, 0.2, 0.25]}
joints:
  hinge: {hinge: [cart, arm], at: [0.1, 0, 0.1], axis: [0.2, 0.3, 1], limits: [-1, 0.25], restitution: 0.5}
  ball: {ball: [bob, arm], at: [0.5, 0.2, 0.1]}
  float: {free: [world, link], at: [5, 0, 0]}
constraints: {pin: {coincide: [end, post]}}
loads: {push: {frame: eye, axes: tip, force: [1, 2, 3 + tip.x], torque: [0.01, 0.02*eye.wx, 0.03*tip.roll]}}
springs: {coil: {frames: [tip, hook], length: 1.5, stiffness: 5, damping: 0.2}}
contacts: {floor: {points: [eye], planes: [wall], normal: y, restitution: 0.5, friction: 0.2}}
frictions: {rail: {frame: cart, coulomb: 0.1, viscous: 0.3}}
cables:
  rope: {path: [{point: hook}, {pulley: sheave, radius: 0.2, wrap: cw}, {point: weight}], stiffness: 200}
bushings:
  mount:
    frames: [link, world]
    stiffness: [1, 2, 3, 4, 5, 6]
    damping: [0.1, 0.2, 0.3, 0.1, 0.2, 0.3]
    x: {force_offset: 0.3, displacement_offset: 0.1}
    ry: {force_offset: 0.2, velocity_offset: 0.1}
outputs:
";

const ASKED: &str = "eye.x eye.y eye.z@tip tip.ex.y tip.ez.x@eye eye.yaw eye.pitch eye.roll eye.wx eye.wy eye.wz arm.fx \
    arm.fy arm.fz arm.mx arm.my arm.mz hinge.fx hinge.fy hinge.fz hinge.mx hinge.my hinge.mz ball.fx ball.fy ball.fz \
    pin.fx pin.fy pin.fz coil.force floor.eye.wall.gap rail.velocity rail.f_friction rail.f_normal rail.f_gp rail.f_acc \
    rail.f rope.tension rope.sheave.angle mount.DX mount.DY mount.AX mount.AY mount.AZ mount.VZ mount.WX mount.FX \
    mount.FZ mount.MY mount.MZ mount.ACCY mount.RACCZ hinge.high.gap momentum(x) energy.kinetic";

/// The model in the file, as the part `p` at a random pose, with its gravity turned and mirrored to suit.
fn as_part(file: &str, gravity: &str, mirror: Option<usize>, outputs: &str, random: &mut Rng) -> Model {
    let [x, y, z, a, b] = [(); 5].map(|()| random.f64() - 0.5);
    let signs = [0, 1, 2].map(|axis| if mirror == Some(axis) { -1 } else { 1 });
    let mirror = mirror.map_or(String::new(), |axis| format!(", mirror: {}", ["x", "y", "z"][axis]));
    let text = format!(
        "definitions: {{own: {gravity}, sign: {signs:?}}}
gravity: sign.x*own.x*p.world.ex + sign.y*own.y*p.world.ey + sign.z*own.z*p.world.ez
frames: {{base: {{translate: [{x}, {y}, {z}], rotate: {{x: {a}}}}}}}
parts: {{p: {{use: '{file}', parent: base, translate: [1, 2, 3], rotate: {b}{mirror}}}}}
outputs: {{{outputs}}}"
    );
    crate::model(&text)
}

fn assert_same(alone: &Simulation, part: &Simulation, name: &str, context: &str) {
    let outer = name.strip_prefix("der(").map_or(format!("p.{name}"), |rest| format!("der(p.{rest}"));
    let (a, b) = (alone.get(name).unwrap(), part.get(&outer).unwrap());
    assert!((a - b).abs() <= 1e-6 * a.abs().max(1.0), "{context}: `{name}` is {a} alone, and {b} in a part");
}

#[test]
fn all_keeps_its_value_within_a_part_and_is_mirrored_without() {
    let folder = tempfile::tempdir().unwrap();
    let (path, asked) = (folder.path().join("machine.yaml"), Vec::from_iter(ASKED.split_whitespace()));
    let outputs: String = asked.iter().enumerate().map(|(index, it)| format!("  o{index}: {it}\n")).collect();
    fs::write(&path, format!("{MACHINE}{outputs}")).unwrap();
    let (options, machine) = (Options::new().tolerance(1e-10), Model::load(&path).unwrap());
    let alone = run(&machine, &options, 0.6);
    assert!(alone.events().len() >= 2, "{:?}", alone.events());

    let random = &mut Rng::with_seed(1);
    for mirror in [None, Some(0), Some(1), Some(2)] {
        let outside = "x: p.eye.x@p.world, y: p.eye.y@p.world, yx: p.tip.ex.y@p.world";
        let part = run(&as_part(path.to_str().unwrap(), "[1, -9, 2]", mirror, outside, random), &options, 0.6);
        for name in machine.positions().into_iter().chain(machine.rates()) {
            assert_same(&alone, &part, name, &format!("{mirror:?}"));
        }
        for (index, what) in asked.iter().enumerate() {
            assert_same(&alone, &part, &format!("o{index}"), &format!("{mirror:?}, {what}"));
        }
        let sign = |axis| if mirror == Some(axis) { -1.0 } else { 1.0 };
        for (outer, inner, sign) in [("x", "o0", sign(0)), ("y", "o1", sign(1)), ("yx", "o3", sign(0) * sign(1))] {
            let (seen, own) = (part.get(outer).unwrap(), alone.get(inner).unwrap());
            assert!((seen - sign * own).abs() < 1e-6, "{mirror:?}: {outer} is {seen}, and {own} alone");
        }
    }
}

#[test]
fn each_model_of_the_gallery_moves_the_same_as_a_mirrored_part() {
    let random = &mut Rng::with_seed(2);
    let mut paths = Vec::from_iter(fs::read_dir(MODELS).unwrap().map(|entry| entry.unwrap().path()));
    paths.sort();
    for path in paths.iter().filter(|path| path.extension().is_some_and(|ending| ending == "yaml")) {
        let text = fs::read_to_string(path).unwrap();
        // A part's start and method give way to the outer model's, and its energies are shared with it.
        if ["start: equilibrium", "method: stepping", "energy."].iter().any(|words| text.contains(words)) {
            continue;
        }
        let gravity = text.lines().find_map(|line| line.strip_prefix("gravity: ")).unwrap_or("[0, 0]");
        let gravity = gravity.replace('g', "p.g").replace("slope", "p.slope");
        let (model, options) = (Model::load(path).unwrap(), Options::new().tolerance(1e-10));
        let mirror = Some(random.usize(..3));
        let part = run(&as_part(path.to_str().unwrap(), &gravity, mirror, "", random), &options, 0.02);
        let alone = run(&model, &options, 0.02);
        model.positions().iter().for_each(|name| assert_same(&alone, &part, name, &format!("{path:?}, {mirror:?}")));
    }
}
