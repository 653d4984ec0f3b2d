//! Single features of the format, against values worked by hand.

use dalembert_system::Kernel;

use crate::rig::{Rig, assert_near};

const PARTICLE: &str = "coordinates: {x: 0, y: 0}\nkinetic_energy: (der(x)^2 + der(y)^2) / 2\n";

fn particle(rest: &str) -> Rig {
    Rig::new(&format!("{PARTICLE}{rest}"))
}

fn refusal(rest: &str) -> String {
    Rig::try_new(&format!("{PARTICLE}{rest}"), "").err().expect("a refusal")[0].message.clone()
}

#[test]
fn only_the_dynamics_freeze_signs_and_like_guards_share_one() {
    let mut rig = particle(
        "parameters: {p: -2}
states: {held: {initial: 3}}
tables: {bump: {points: [[0, 0], [1, 1], [2, 0]], interpolation: linear}}
loads: {push: {coordinate: x, force: step(x) + 10*sign(-x) + abs(p) + min(held, 1)}}
outputs: {size: abs(y - 1), shared: step(x), height: bump(y)}",
    );
    assert_eq!((rig.layout.switches, rig.layout.pieces), (1, 0));
    for (x, force) in [(-1.0, 13.0), (0.0, 4.0), (1.0, -6.0)] {
        rig.set("x", x);
        assert_eq!(rig.accelerations()[0], force);
    }
    rig.inputs[1..3].copy_from_slice(&[-5.0, 1.5]);
    assert_eq!(rig.columns(["size", "shared", "height"]), [0.5, 1.0, 0.5]);
}

#[test]
fn a_switch_is_structural_if_an_energy_or_a_row_has_it() {
    let rig = particle(
        "potential_energy: abs(x)
contacts: {ramp: {gap: 5 + y - max(0, t - 1)}}
loads: {push: {coordinate: x, force: step(abs(y) - 2)}}",
    );
    let switches = rig.description().switches.iter().map(|switch| (switch.name.as_str(), switch.structural));
    assert_eq!(
        switches.collect::<Vec<_>>(),
        [("potential_energy", true), ("push", false), ("push", false), ("ramp", true)]
    );
    assert_eq!(rig.accelerations(), [0.0; 2]);
}

#[test]
fn a_switch_in_a_frame_is_located_although_no_force_follows_from_it() {
    let rig = particle("frames: {base: {translate: [step(t - 1), 0]}}");
    assert!(matches!(&rig.description().switches[..], [switch] if switch.structural));
}

#[test]
fn roots_stay_finite_past_a_frozen_switch_and_at_rest() {
    let mut rig = particle(
        "loads:
  hertz: {coordinate: x, force: -max(0, x)^1.5 - sqrt(max(0, x))}
  drag: {coordinate: y, force: -sqrt(der(x)^2 + der(y)^2) * der(y)}",
    );
    rig.set("x", 4.0);
    assert_eq!(rig.accelerations()[0], -10.0);
    rig.inputs[1] = -0.1;
    assert_eq!(rig.evaluate(Kernel::Derivative), [0.0; 5]);
    assert_eq!(rig.slope(Kernel::Derivative, &[1.0; 5])[2..4], [0.0; 2]);
}

#[test]
fn a_root_that_truly_has_no_value_is_not_hidden() {
    let mut rig = particle("loads: {odd: {coordinate: x, force: sqrt(abs(x) - 1)}}");
    rig.set("x", 0.5);
    assert!(rig.accelerations()[0].is_nan());
}

#[test]
fn a_spring_of_length_zero_needs_no_direction() {
    let mut rig = particle(
        "parameters: {rest: 0}
frames: {end: {translate: [x, y]}}
springs: {coil: {frames: [world, end], length: rest, stiffness: 4, damping: 3}}",
    );
    assert_eq!(rig.slope(Kernel::Derivative, &[0.0, 1.0, 2.0])[2..4], [-4.0, -8.0]);
    rig.set("der(y)", 2.0);
    assert_eq!(rig.accelerations(), [0.0, -6.0]);
}

#[test]
fn slip_has_as_many_rows_as_it_has_directions() {
    let rows = |z: &str, friction: &str| {
        let rig = particle(&format!(
            "frames: {{a: {{translate: [x, 1, {z}], rotate: y}}, b: {{translate: [3, y]}}}}
contacts:
  floor: {{points: [a], planes: [world], radius: 0.5, friction: {friction}}}
  balls: {{spheres: [a, b], radius: 0.5, friction: {friction}}}"
        ));
        rig.description().frictions.iter().map(|friction| friction.rows.len()).collect::<Vec<_>>()
    };
    assert_eq!([rows("0", "0.2"), rows("x*y", "0.2"), rows("x*y", "0")], [vec![1, 1], vec![2, 2], vec![]]);
}

#[test]
fn spheres_slip_at_the_speed_of_their_surfaces() {
    let rig = Rig::new(
        "coordinates: {x: {initial: 2, rate: 1}, y: 3, z: 6, R: {orientation: 0, rate: [0, 0, 2]}}
frames: {ball: {translate: [x, y, z], rotate: R}}
bodies: {ball: {mass: 1, inertia: 1}}
contacts: {touch: {spheres: [ball, world], radius: 3.5, friction: 1}}",
    );
    // The surface moves at (1, 0, 0) + (0, 0, 2) × −(1, 1.5, 3) = (4, −2, 0), of which 2/7 is along the normal.
    let speeds: Vec<f64> = rig.rows().iter().map(|row| row.0[1]).collect();
    assert_near(&[speeds[0], speeds[1].hypot(speeds[2])], &[2.0 / 7.0, (20.0 - 4.0 / 49.0_f64).sqrt()], 1e-14, "");
}

#[test]
fn a_reaction_takes_in_the_forces_of_rows() {
    let mut rig = Rig::new(
        "coordinates: {a: 0}
gravity: [0, -10]
frames: {beam: {rotate: a}, tip: {parent: beam, translate: [2, 0]}}
bodies: {beam: {mass: 3, center: [0.5, 0]}}
constraints: {prop: tip.y = 0}
outputs: {hinge: beam.fy, torque: beam.mz}",
    );
    let prop = rig.layout.force_range().start;
    rig.inputs[prop] = 7.5;
    assert_near(&rig.columns(["hinge", "torque"]), &[22.5, 0.0], 1e-14, "");
}

#[test]
fn what_cannot_be_derived_is_refused() {
    assert!(refusal("constraints: {odd: der(x)^2 = 1}").contains("`odd` is not linear"));
    assert!(refusal("constraints: {odd: abs(der(x)) = 1}").contains("`odd` is not linear"));
    assert!(refusal("constraints: {odd: sign(der(x)) = y}").contains("`odd` is not linear"));
    assert!(refusal("contacts: {odd: {gap: x, slip: [der(x)*der(y)], friction: 1}}").contains("`odd` is not linear"));
    assert!(refusal("contacts: {odd: {gap: x, slip: [y], friction: 1}}").contains("must be a speed"));
    let lost = Rig::try_new("coordinates: {x: 0, spin: 0}\nkinetic_energy: der(x)^2", "").err().unwrap();
    assert!(lost[0].message.contains("`spin` has no inertia"));
}

#[test]
fn columns_have_the_units_that_the_frames_imply() {
    let rig = particle(
        "frames: {cart: {translate: [1 + x, 0], rotate: -y}}
springs: {twist: {extension: y - 1, stiffness: 1}}
outputs: {speed: der(cart.x), product: x*y}",
    );
    let unit = |name| rig.description().columns[rig.description().column(name).unwrap()].unit.as_str();
    assert_eq!(["x", "der(y)", "twist.force", "speed", "product"].map(unit), ["m", "rad/s", "N·m", "m/s", ""]);
}

#[test]
fn without_a_run_an_angle_has_its_principal_value() {
    let rig = Rig::new(
        "coordinates: {x: 1, y: 0}\nkinetic_energy: (der(x)^2 + der(y)^2) / 2\n\
         springs: {torsion: {extension: 'atan2(y, x)', stiffness: 1}}",
    );
    let mut dynamics = dalembert_system::v1::Dynamics::new(rig.system).unwrap();
    for angle in [-3.0, 0.5, 3.0, std::f64::consts::PI] {
        let (sin, cos) = f64::sin_cos(angle);
        let found = dynamics.accelerations(0.0, &[cos, sin, 0.0, 0.0]).unwrap();
        assert_near(found, &[angle * sin, -angle * cos], 1e-14, "on the unit circle");
    }
}
