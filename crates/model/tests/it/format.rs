use dalembert_model::*;

use crate::{EVERYTHING, data, read, says, shown, underlined};

#[test]
fn entries_keep_their_order_and_defaults_are_filled_in() {
    let model = read(EVERYTHING);
    assert_eq!(shown(&model.warnings), "");
    let names: Vec<&str> = model.coordinates.entries().iter().map(|entry| entry.name.as_str()).collect();
    assert_eq!(names, ["x", "y", "a", "R"]);
    let sheave = &model.bodies.entries()[2];
    assert_eq!(sheave.inertia.each_ref().map(|entry| entry.as_number().unwrap()), [0.1, 0.1, 0.1, 0.0, 0.0, 0.0]);
    let hinge = &model.frictions.entries()[1];
    assert_eq!((hinge.breakaway.as_number(), hinge.breakaway_velocity.as_number()), (Some(0.1), Some(0.1)));
    assert!(matches!(
        model.contacts.entries()[0].geometry,
        ContactGeometry::Planes { planes: Planes { normal: Axis::Z, flipped: true, .. }, .. }
    ));
    assert_eq!(model.contacts.entries()[1].restitution.as_number(), Some(1.0));
    assert_eq!(model.bushings.entries()[0].coupling, Coupling::Cylindrical);
    assert_eq!(model.tables.entries()[0].points, [[0.0, 0.0], [1.0, 0.5], [2.0, 0.0]]);
    assert_eq!(Settings::default().evaluate(&model, "road(2.5)").unwrap(), 0.25);
    let place = model.place(model.springs.entries()[1].span);
    assert!(place.text.starts_with("  twist:") && (place.column, place.width) == (3, 5));
}

#[test]
fn two_spheres_are_a_pair_in_either_order() {
    let model =
        read(&EVERYTHING.replace("outputs: {", "outputs: {one: balls.arm.idler.gap, other: balls.idler.arm.gap, "));
    let third = Op::Channel(Channel::Contact(model.contacts.find("balls").unwrap(), [1, 2], ContactChannel::Gap));
    assert!(model.outputs[..2].iter().all(|&id| model.definitions[id].value.nodes[0].op == third));
}

#[test]
fn a_data_file_is_read_once() {
    let model = read(EVERYTHING);
    assert_eq!(model.data_files, [data().join("damper.csv"), data().join("mount.bus")]);
    let [first, second] = model.bushings.entries() else { panic!() };
    assert!(std::sync::Arc::ptr_eq(&first.properties, &second.properties));
}

#[test]
fn plots_know_which_columns_the_trajectory_lacks() {
    let model = read(EVERYTHING);
    let columns = model.plots.entries().iter().flat_map(|plot| [&plot.x].into_iter().chain(&plot.y));
    let (extra, standard): (Vec<_>, Vec<_>) = columns.partition(|column| column.extra.is_some());
    let names = |columns: Vec<&Column>| columns.iter().map(|column| column.name.clone()).collect::<Vec<_>>();
    assert_eq!(names(extra), ["wall.gap", "tip.y"]);
    assert_eq!(names(standard), ["t", "x", "der(x)", "R.qw", "alpha", "rope.idler.angle"]);
}

#[test]
fn each_item_comes_after_what_it_needs() {
    let model = read(
        "coordinates: {x: 0}
states: {u: {rate: slope}, z: {rate: tip.x - z}}
definitions: {slope: der(z), reach: 2 * l + base.x}
frames: {tip: {parent: arm, translate: [reach, 0]}, arm: {}, base: {translate: [x, 0]}}
parameters: {l: 2 * half, half: 1}",
    );
    let position = |item| model.order.iter().position(|&other| other == item).unwrap();
    let parameter = |name| position(Item::Parameter(model.parameters.find(name).unwrap()));
    let definition = |name| position(Item::Definition(model.definitions.find(name).unwrap()));
    let frame = |name| position(Item::Frame(model.frames.find(name).unwrap()));
    let rate = |name| position(Item::StateRate(model.states.find(name).unwrap()));
    assert!(
        [
            parameter("half"),
            parameter("l"),
            definition("reach"),
            frame("tip"),
            rate("z"),
            definition("slope"),
            rate("u")
        ]
        .is_sorted()
    );
    assert!(frame("base") < definition("reach") && frame("arm") < frame("tip"));
    assert_eq!(model.order.len(), 10);
}

#[test]
fn a_fingerprint_changes_with_its_entry_and_only_with_that() {
    let before = read(EVERYTHING).fingerprints();
    for (old, new, expected) in [
        ("mass: m,", "mass: 2*m,", &["bodies.arm"][..]),
        ("both: x + y", "both: x - y", &["definitions.both"]),
        ("h: 0.5", "h: 0.6", &["parameters.h", "tables.road"]),
        ("wrap: ccw", "wrap: cw", &["cables.rope"]),
        ("t <= 5", "t < 5", &["events.hit"]),
        ("normal: -z", "normal: z", &["contacts.ground"]),
        ("rz: {force", "ry: {force", &["bushings.mount"]),
        ("x: 0.3", "x: {initial: 3e-1}  # the same", &[]),
        ("m: 2, k: 10*m", "k: (10 * m), m: '2.0'", &[]),
        ("held: 0, R.wz: 0", "R.wz: 0, held: 0", &[]),
        ("radius: 0.1}\n  wall", "radius: 0.1, restitution: 1}\n  wall", &[]),
        ("2 * rope", "3 * rope", &[]),
        ("duration: 5", "duration: 6", &[]),
        ("circle: 0.1", "circle: 0.2", &[]),
    ] {
        assert!(EVERYTHING.contains(old), "{old}");
        let after = read(&EVERYTHING.replace(old, new)).fingerprints();
        let changed: Vec<&str> =
            after.iter().filter(|entry| !before.contains(entry)).map(|(path, _)| path.as_str()).collect();
        assert_eq!((&changed[..], after.len()), (expected, before.len()), "{new}");
    }
}

#[test]
fn a_fingerprint_covers_the_values_of_a_data_file() {
    let with = |old: &str, new: &str| {
        let file = |name: &str| Ok(std::fs::read_to_string(data().join(name))?.replace(old, new).into_bytes());
        parse_with(EVERYTHING, "m.yaml", &file).unwrap().fingerprints()
    };
    assert_eq!(with("1200.5", "1.2005D3 $ the same"), with("", ""));
    assert_ne!(with("1200.5", "1200.6"), with("", ""));
}

#[test]
fn doubtful_models_get_a_warning() {
    for (text, at, words) in [
        ("frames: {f: {rotate: 90}}", "90", "90 deg"),
        ("frames: {f: {rotate: {x: -45}}}", "-45", "radians"),
        ("frames: {f: {rotate: 90 - 10*x}}", "90", "90 deg"),
        ("parameters: {tilt: 15}\nframes: {f: {rotate: -tilt}}", "15", "radians"),
        ("frames: {f: {rotate: [0, 0.1, x]}}", "0, 0.1, x", "about z"),
        ("gravity: [0.5, 1,5]", "1,5", "decimal comma"),
        ("gravity: [0,0, -1]", "0,0", "decimal comma"),
        ("frictions: {f: {coordinate: x, coulomb: 1}}", "f", "normal_force"),
        ("tables: {f: {points: [[0, 0], [1, 1]], beyond: periodic}}", "f", "jumps"),
    ] {
        let warnings = read(&format!("coordinates: {{x: 0}}\n{text}")).warnings;
        assert!(
            matches!(&warnings[..], [only] if underlined(only) == at && says(only, words)),
            "{text}\n{}",
            shown(&warnings)
        );
    }
    assert_eq!(
        read("coordinates: {x: 3}\nframes: {f: {rotate: 720 deg}, g: {rotate: x}, h: {rotate: 90*t}}").warnings,
        []
    );
}
