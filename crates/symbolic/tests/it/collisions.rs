//! What is derived for contacts whose points a run finds.

use dalembert_system::{Edges, Kernel, POSE, Pair};
use nalgebra::Matrix3;

use crate::rig::{Rig, assert_near};

/// The twist must be the derivative of the pose along the motion, which forward mode gives without the rows.
#[test]
fn a_twist_is_the_rate_of_its_pose() {
    let rig = Rig::new(
        "coordinates: {x: {initial: 0.3, rate: 1}, a: {initial: 0.5, rate: -2}, R: {orientation: {x: 1}, rate: [1, 2, 3]}}
frames:
  arm: {translate: [x, sin(t + 1), 0], rotate: [{y: a}, {x: 2*t + 1}]}
  tip: {parent: arm, translate: [1, 2, 3], rotate: R, shape: {sphere: 1}}
bodies: {tip: {mass: 1, inertia: 1}}
contacts: {c: {shapes: [tip], planes: [world]}}",
    );
    let (layout, colliders) = (rig.layout, &rig.description().collisions.colliders);
    let direction = [&[1.0], &rig.evaluate(Kernel::Terms)[..layout.positions]].concat();
    let (pose, rate) = (rig.evaluate(Kernel::Poses), rig.slope(Kernel::Poses, &direction));
    let spin = Matrix3::from_row_slice(&rate[3..POSE]) * Matrix3::from_row_slice(&pose[3..POSE]).transpose();
    let found = colliders[0].twist.map(|row| rig.rows()[row.unwrap()].0[1]);
    assert_near(&found, &[rate[0], rate[1], rate[2], spin[(2, 1)], spin[(0, 2)], spin[(1, 0)]], 1e-13, "");
    assert_eq!(colliders[1].twist, [None; 6]);
}

#[test]
fn a_profile_has_four_derivatives_and_no_switch() {
    let mut rig = Rig::new(
        "coordinates: {y: 5}
frames: {cam: {translate: [0, y], shape: {profile: [3*cos(s), sin(s) + max(0, sin(s))^5], along: s}}}
bodies: {cam: {mass: 1}}
contacts: {c: {shapes: [cam], planes: [world]}}",
    );
    assert!(rig.description().switches.is_empty());
    rig.inputs[0] = 4.0;
    let (sin, cos) = 4_f64.sin_cos();
    let expected = [[3.0 * cos, sin], [-3.0 * sin, cos], [-3.0 * cos, -sin], [3.0 * sin, -cos], [3.0 * cos, sin]];
    assert_near(&rig.evaluate(Kernel::Profile(0)), expected.as_flattened(), 1e-14, "");
    rig.inputs[0] = 1.0;
    assert_near(&rig.evaluate(Kernel::Profile(0))[1..2], &[1_f64.sin() + 1_f64.sin().powi(5)], 1e-14, "");
}

#[test]
fn a_joint_spares_its_own_two_sides() {
    let rig = Rig::new(
        "frames:
  post: {shape: &ball {circle: 1}}
  wall: {shape: *ball}
  knob: {parent: door, translate: [1, 0], shape: *ball}
bodies: {door: &body {density: 1, shape: *ball}, flap: *body, puck: *body, bob: *body}
joints:
  a: {hinge: [post, door]}
  b: {hinge: [door, flap], at: [1, 0]}
  c: {planar: [door, puck]}
  d: {hinge: [world, bob]}
contacts: {all: {shapes: [post, wall, door, knob, flap, puck, bob], planes: [world]}}",
    );
    let collisions = &rig.description().collisions;
    let pairs = (0..7).flat_map(|first| (first + 1..8).map(move |second| Pair { set: 0, members: [first, second] }));
    let spared = Vec::from_iter(pairs.filter(|&pair| collisions.spares(pair)).map(|pair| pair.name(collisions)));
    let expected = "post.wall post.door post.knob post.world wall.world door.knob door.flap knob.flap";
    assert_eq!(spared, Vec::from_iter(expected.split(' ').map(|pair| format!("all.{pair}"))));
}

#[test]
fn a_gate_tells_strict_comparisons_from_others_at_zero() {
    for (condition, expected) in
        [("x > 0", [-1, -1, 1]), ("x >= 0", [-1, 1, 1]), ("0 >= x and c.gap > -2", [-1, 1, -1])]
    {
        let text =
            format!("coordinates: {{x: 0}}\nkinetic_energy: der(x)^2\ncontacts: {{c: {{gap: 3*x, if: {condition}}}}}");
        let mut rig = Rig::new(&text);
        let gate = rig.description().contacts[0].law.gate.unwrap();
        let found = [-1.0, 0.0, 1.0].map(|x| {
            rig.set("x", x);
            rig.settle();
            rig.evaluate(Kernel::Guards)[gate] as i32
        });
        assert_eq!(found, expected, "{condition}");
    }
}

fn balls(count: usize) -> Rig {
    Rig::new(&format!(
        "repeat:
  - for: i = 1..{count}
    coordinates: {{x$i: {{initial: $i, rate: $i}}}}
    frames: {{b$i: {{translate: [x$i, 0]}}}}
    bodies: {{b$i: {{mass: 1}}}}
contacts: {{row: {{spheres: [b*], radius: 0.1}}}}
outputs: {{apart: row.b7.b3.gap, parting: der(row.b3.b7.gap), push: row.b1.b2.force}}"
    ))
}

#[test]
fn many_spheres_cost_a_row_each_and_keep_their_gaps() {
    for (count, rows, channels) in [(11, 55, 0), (300, 300, 1)] {
        let rig = balls(count);
        assert_eq!((rig.description().rows.len(), rig.layout.channels), (rows, channels));
        assert_near(&rig.columns(["apart", "parting"]), &[3.8, 4.0], 1e-14, "");
    }
}

#[test]
fn events_tell_whether_they_read_a_force() {
    let base = "coordinates: {y: 1}
frames: {ball: {translate: [0, y], shape: {circle: 0.1}}}
bodies: {ball: {mass: 1}}
contacts: {c: {shapes: [ball], planes: [world]}, stop: {gap: 2 - y}}
definitions: {load: c.ball.world.force}\n";
    for (event, reads) in [
        ("when: c.world.ball.gap - 1", false),
        ("when: abs(load - y) - 1", true),
        ("every: 1, if: stop.force > 0", true),
    ] {
        let rig = Rig::new(&format!("{base}events: {{e: {{{event}}}}}"));
        assert_eq!((rig.description().events_read_forces, rig.description().switches.len()), (reads, 0), "{event}");
    }
    let refusal = Rig::try_new(&format!("{base}outputs: {{o: der(c.ball.world.gap)}}"), "").err().unwrap();
    assert!(refusal[0].message.contains("no formula"));
}

/// At which of these x a point is beyond the plane `top`, both as a derived pair and as one of a set.
fn beyond(frames: &str, normal: &str) -> Vec<f64> {
    let [derived, of_set] = ["auto", "stepping"].map(|method| {
        let mut rig = Rig::new(&format!(
            "coordinates: {{x: 0}}\nframes: {{tip: {{translate: [x, 0]}}, {frames}}}\nbodies: {{tip: {{mass: 1}}}}
contacts: {{c: {{points: [tip], planes: [top], normal: {normal}}}}}\nsimulation: {{method: {method}}}"
        ));
        let edges = Edges::new(rig.description(), &rig.constants, &rig.evaluate(Kernel::Scene));
        let is_beyond = |&x: &f64| {
            rig.set("x", x);
            let (description, scene, pair) =
                (rig.description(), rig.evaluate(Kernel::Scene), Pair { set: 0, members: [0, 1] });
            let point = [x, 0.0, 0.0];
            edges.check_contact(description, &scene, 0).or(edges.check_pair(description, &scene, pair, point)).is_some()
        };
        Vec::from_iter([-3.0, -1.1, 0.0, 1.0, 1.1, 3.0].into_iter().filter(is_beyond))
    });
    assert_eq!(derived, of_set, "{frames}");
    derived
}

#[test]
fn a_plane_ends_with_the_shape_that_stands_for_it() {
    for (frames, normal) in [
        ("top: {shape: {box: [2, 0.1]}}", "y"),
        ("top: {shape: {box: [2, 4, 0.1]}}", "z"),
        ("top: {shape: {cylinder: 1, from: [0, 0, 0], to: [0, 0, -3]}}", "z"),
        ("top: {shape: {polygon: [[-1, 0], [1, 0], [4, -1], [-4, -1]]}}", "y"),
        ("top: {rotate: 90 deg, shape: {box: [0.1, 2]}}", "x"),
        ("table: {translate: [0, -1], shape: {box: [2, 2]}}, top: {parent: table, translate: [0.5, 1]}", "y"),
        ("cup: {translate: [0, 1], shape: {box: [2, 2]}}, top: {parent: cup, translate: [0, -1]}", "y"),
        ("top: {}, table: {parent: top, translate: [0, -1], shape: {box: [2, 2]}}", "y"),
    ] {
        assert_eq!(beyond(frames, normal), [-3.0, -1.1, 1.1, 3.0], "{frames}");
    }
    for frames in [
        "top: {shape: {circle: 0.1}}",
        "top: {shape: {polygon: [[0, 0], [1, -1], [-1, -1]]}}",
        "top: {}, crate: {parent: top, translate: [0, 1], shape: {box: [2, 2]}}",
        "cart: {shape: {box: [2, 0.2]}}, top: {parent: cart}",
    ] {
        assert_eq!(beyond(frames, "y"), [0.0; 0], "{frames}");
    }
}
