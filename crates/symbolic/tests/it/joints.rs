//! Joints, against the same frames written by hand.

use dalembert_symbolic::{Options, derive_with};
use dalembert_system::Kernel;

use crate::rig::{Rig, assert_near};

/// A chain of links that each reach `[l, 0.25, 0]` further, as joints in the design pose and as frames.
fn chains(count: usize, joint: fn(usize) -> &'static str) -> [String; 2] {
    let (mut bodies, mut joints, mut coordinates, mut frames, mut own) = <[String; 5]>::default().into();
    for i in 0..count {
        let parent = if i == 0 { "world".to_owned() } else { format!("b{}", i - 1) };
        let (x, y, step) = (format!("{i}*l"), 0.25 * i as f64, if i == 0 { "0, 0" } else { "l, 0.25" });
        bodies += &format!("  b{i}: {{mass: m, inertia: [1, 2, 3], center: [{x} + l/2, {y}, 0]}}\n");
        own += &format!("  b{i}: {{mass: m, inertia: [1, 2, 3], center: [l/2, 0, 0]}}\n");
        let (kind, coordinate, turn) = match joint(i) {
            "ball" => (format!("ball: [{parent}, b{i}]"), "{orientation: 0}", format!("q{i}")),
            axis => (format!("hinge: [{parent}, b{i}], axis: {axis}"), "0", format!("{{axis: {axis}, angle: q{i}}}")),
        };
        joints += &format!("  q{i}: {{{kind}, at: [{x}, {y}, 0]}}\n");
        coordinates += &format!("  q{i}: {coordinate}\n");
        frames += &format!("  b{i}: {{parent: {parent}, translate: [{step}], rotate: {turn}}}\n");
    }
    let head = "parameters: {l: 1, m: 2}\ngravity: [0, -10]\n";
    [
        format!("{head}bodies:\n{bodies}joints:\n{joints}"),
        format!("{head}coordinates:\n{coordinates}frames:\n{frames}bodies:\n{own}"),
    ]
}

#[test]
fn a_tree_of_joints_costs_no_more_than_its_frames() {
    let kinds: [fn(usize) -> &'static str; 3] =
        [|_| "[0, 0, 1]", |i| ["[0, 0, 1]", "[1, 0, 0]", "[1, 2, 2]"][i % 3], |i| ["ball", "[0, 1, 0]"][i % 2]];
    for (joint, count) in kinds.into_iter().flat_map(|joint| [2, 5, 20].map(|count| (joint, count))) {
        let [joints, frames] = chains(count, joint).map(|text| {
            let model = dalembert_model::parse(&text, "test.yaml", "".as_ref()).unwrap();
            let programs = derive_with(&model, Options { mass_matrix: true }).unwrap().programs;
            let cost = |kernel| programs.iter().find(|entry| entry.0 == kernel).unwrap().1.operation_count();
            [Kernel::Derivative, Kernel::Terms, Kernel::Energy].map(cost)
        });
        assert!(joints.iter().zip(frames).all(|(&joints, frames)| joints <= frames), "{joints:?} > {frames:?}");
    }
}

#[test]
fn ball_joints_written_backwards_move_the_same_on_both_routes() {
    const COUNT: usize = 12;
    let [forward, backward] = [false, true].map(|is_backward| {
        let (mut bodies, mut joints, mut outputs) = <[String; 3]>::default().into();
        for i in 0..COUNT {
            let mut ends = [if i == 0 { "world".to_owned() } else { format!("b{}", i - 1) }, format!("b{i}")];
            ends.rotate_left(usize::from(is_backward));
            bodies += &format!("  b{i}: {{mass: 1, inertia: [1, 2, 2.5], center: [{i}.5, 0.1, 0.2]}}\n");
            joints += &format!("  j{i}: {{ball: [{}], at: [{i}, 0, 0]}}\n", ends.join(", "));
            outputs += &format!("  a{i}: der(der(b{i}.y))\n");
        }
        let mut rig = Rig::new(&format!("gravity: [0, -10]\nbodies:\n{bodies}joints:\n{joints}outputs:\n{outputs}"));
        for i in 0..COUNT {
            let turn = nalgebra::UnitQuaternion::from_euler_angles(0.3, 0.1 * i as f64, -0.7);
            let spin = nalgebra::Vector3::new(0.5, -0.2, 0.1 * i as f64);
            let (turn, spin) = if is_backward { (turn.inverse(), -(turn * spin)) } else { (turn, spin) };
            let values = [turn.w, turn.i, turn.j, turn.k, spin.x, spin.y, spin.z];
            for (part, value) in ["qw", "qx", "qy", "qz", "wx", "wy", "wz"].into_iter().zip(values) {
                rig.set(&format!("j{i}_rotation.{part}"), value);
            }
        }
        let terms = rig.terms();
        let solved = terms.mass.lu().solve(&terms.forces).unwrap();
        assert_near(rig.accelerations(), solved.as_slice(), 1e-9, "the recursion against the mass matrix");
        Vec::from_iter((0..COUNT).map(|i| rig.column(&format!("a{i}"))))
    });
    assert_near(&backward, &forward, 1e-9, "backward against forward");
}

#[test]
fn a_loop_has_only_the_rows_that_it_needs_and_no_root_at_half_a_turn() {
    let model = |joints: &str| Rig::new(&format!("bodies: {{a: {{mass: 1}}, b: {{mass: 1}}}}\njoints:\n{joints}"));
    let plane = "  p: {hinge: [world, a]}\n  q: {hinge: [a, b], at: [1, 1]}\n  r: {hinge: [world, b], at: [2, 0]}\n";
    assert_eq!(model(plane).rows().len(), 3);

    let mut rig = model("  p: {ball: [world, a]}\n  q: {ball: [a, b]}\n  r: {ball: [world, b]}\n");
    rig.set("p_rotation.qw", 0.0);
    rig.set("p_rotation.qy", 1.0);
    let rows = rig.rows();
    let miss = rows.iter().map(|(row, _)| row[0] * row[0]).sum::<f64>().sqrt();
    assert_near(&[rows.len() as f64, miss], &[3.0, std::f64::consts::PI], 1e-12, "");
}

#[test]
fn half_a_turn_is_exact() {
    let rig = Rig::new("coordinates: {x: 0}\nkinetic_energy: der(x)^2\nframes: {f: {rotate: [{x: pi}, {z: -pi}]}}");
    assert_eq!(rig.pose("f").1, nalgebra::Matrix3::from_diagonal(&[-1.0, 1.0, -1.0].into()));
}
