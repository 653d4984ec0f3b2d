use dalembert_model::{Imported, UrdfOptions, parse_urdf};

use crate::{read, saved_again, says, shown};

const CRANE: &str = include_str!("../data/crane.urdf");

fn import(text: &[u8], options: UrdfOptions) -> Imported {
    parse_urdf(text, "crane.urdf", options).unwrap_or_else(|errors| panic!("{}", shown(&errors)))
}

fn changed(old: &str, new: &str) -> Vec<u8> {
    assert!(CRANE.contains(old), "{old}");
    CRANE.replace(old, new).into()
}

fn coordinates(imported: &Imported) -> Vec<String> {
    read(&imported.yaml).coordinates.entries().iter().map(|entry| entry.name.clone()).collect()
}

#[test]
fn the_model_is_as_a_person_would_write_it() {
    let expected = "\
# Imported from crane.urdf.
# Left out: meshes and other geometry (1 visual, 0 collision).
# Left out: 1 `<gazebo>`, 1 `<transmission>`.
# Left out: limits of effort and velocity.
# Left out: the position limits of `rail-travel`; `--limits` makes them into contacts.
# Renamed: `1st trolley` is now `link_1st_trolley`.
# Renamed: `rail-travel` is now `rail_travel`.
# Renamed: `t` is now `t_joint`.
description: 'Bob''s crane'
gravity: [0, 0, -9.81]

coordinates:
  rail_travel: 0
  t_joint: 0

frames:
  rail_travel_origin: {translate: [0, 0, 5], rotate: {y: 30 deg}}
  link_1st_trolley: {parent: rail_travel_origin, translate: [rail_travel, 0, 0]}
  load: {parent: link_1st_trolley, rotate: [{y: -30 deg}, {y: -t_joint}]}

bodies:
  link_1st_trolley: {mass: 3, inertia: [1, 1, 1]}
  load: {mass: 1, center: [0, 0, -2], inertia: [0.3, 0.5, 0.4]}

springs:
  rail_travel_damper: {extension: rail_travel, damping: 0.7}

frictions:
  rail_travel_friction: {coordinate: rail_travel, normal_force: 0.1, coulomb: 1, law: stick}
";
    for bytes in saved_again(CRANE) {
        let imported = import(&bytes, UrdfOptions::default());
        assert_eq!((imported.yaml.as_str(), imported.warnings.len()), (expected, 0));
    }
}

#[test]
fn limits_become_contacts_and_the_start_lies_within_them() {
    let yaml = import(CRANE.as_bytes(), UrdfOptions { limits: true, ..UrdfOptions::default() }).yaml;
    for line in
        ["rail_travel: 0.5\n", "{gap: -0.5 + rail_travel, restitution: 0}", "{gap: 4 - rail_travel, restitution: 0}"]
    {
        assert!(yaml.contains(line), "{yaml}");
    }
}

#[test]
fn each_kind_of_joint_has_its_coordinates() {
    let plain = UrdfOptions::default();
    let with = |kind| coordinates(&import(&changed("prismatic", kind), plain));
    assert_eq!(with("fixed"), ["t_joint"]);
    assert_eq!(with("planar"), ["rail_travel_x", "rail_travel_y", "rail_travel_angle", "t_joint"]);
    assert_eq!(
        with("floating"),
        ["rail_travel_x", "rail_travel_y", "rail_travel_z", "rail_travel_rotation", "t_joint"]
    );
    let floating = UrdfOptions { floating: true, ..plain };
    assert_eq!(
        coordinates(&import(&changed("prismatic", "fixed"), floating)),
        ["base_x", "base_y", "base_z", "base_rotation", "t_joint"]
    );
    assert_eq!(coordinates(&import(&changed("prismatic", "floating"), floating)), with("floating"));

    let yaml =
        import(&changed("<axis xyz=\"0 -1 0\"/>", "<mimic joint='rail-travel' multiplier='-2' offset='0.1'/>"), plain)
            .yaml;
    assert!(yaml.contains("t_joint: {guess: 0.1}") && yaml.contains("t_joint = 0.1 - 2*rail_travel"), "{yaml}");
}

/// Hinges on one base, each with this inside it. Only the first one's link has mass.
fn hinges(joints: &[(&str, &str)]) -> Imported {
    let hinge = |(index, (name, inside)): (usize, &(&str, &str))| {
        let mass =
            if index == 0 { "<inertial><mass value='1'/><inertia ixx='1' iyy='1' izz='1'/></inertial>" } else { "" };
        let ends = format!("<parent link='base'/><child link='{name}_link'/>");
        format!("<link name='{name}_link'>{mass}</link><joint name='{name}' type='revolute'>{ends}{inside}</joint>")
    };
    let text = format!("<robot><link name='base'/>{}</robot>", String::from_iter(joints.iter().enumerate().map(hinge)));
    import(text.as_bytes(), UrdfOptions { limits: true, ..UrdfOptions::default() })
}

#[test]
fn a_chain_of_mimics_starts_where_its_head_puts_it() {
    // c = 2·b + 1 = 6·a + 2 must be at least 5, so a starts at 0.5.
    let Imported { yaml, warnings, .. } = hinges(&[
        ("c", "<mimic joint='b' multiplier='2' offset='1'/><limit lower='5' upper='9'/>"),
        ("b", "<mimic joint='a' multiplier='3' offset='0.5'/>"),
        ("a", ""),
    ]);
    assert!(yaml.contains("c: {guess: 5}\n  b: {guess: 2}\n  a: 0.5\n"), "{yaml}");
    assert_eq!(warnings, []);
}

#[test]
fn a_mimic_that_cannot_be_followed_is_left_out() {
    let lost = hinges(&[("a", "<mimic joint='gone'/>")]);
    assert!(matches!(&lost.warnings[..], [only] if says(only, "`gone`")) && !lost.yaml.contains("constraints"));
    let circle = hinges(&[("a", "<mimic joint='b'/>"), ("b", "<mimic joint='a'/>")]);
    assert!(matches!(&circle.warnings[..], [only] if says(only, "itself")) && circle.yaml.contains("b = a"));
}

#[test]
fn only_rounding_is_taken_out_of_a_negative_inertia() {
    for (moment, written) in [("-5e-20", "inertia: [0.3, 0, 0.4]"), ("-5e-6", "inertia: [0.3, -5")] {
        let yaml = import(&changed("ixx=\"0.5\"", &format!("ixx=\"{moment}\"")), UrdfOptions::default()).yaml;
        assert!(yaml.contains(written), "{yaml}");
    }
}

#[test]
fn a_turned_inertia_has_products() {
    // A quarter of the way round from diag(0.5, 0.3): xx = yy = 0.4, and xy = (0.5 − 0.3)/2.
    for origin in ["rpy=\"0 0 0.7853981633974483\"", "quat_xyzw=\"0 0 0.3826834323650898 0.9238795325112867\""] {
        let yaml = import(&changed("rpy=\"0 0 1.5707963267948966\"", origin), UrdfOptions::default()).yaml;
        assert!(yaml.contains("inertia: [0.4, 0.4, 0.4, 0.1, 0, 0]"), "{yaml}");
    }
}

#[test]
fn names_stay_apart_and_stay_text() {
    let text = CRANE
        .replace("\"t\"", "\"rail_travel\"")
        .replace("Bob's crane", "a&#10;gravity: [1]")
        .replace("\"load\"", "\"x}&#10;#\"");
    let imported = import(text.as_bytes(), UrdfOptions::default());
    assert_eq!(coordinates(&imported), ["rail_travel_2", "rail_travel"]);
    assert_eq!(read(&imported.yaml).description, "a gravity: [1]");
}

#[test]
fn an_impossible_inertia_imports_with_a_warning() {
    let warnings = import(&changed("ixx=\"0.5\"", "ixx=\"0.8\""), UrdfOptions::default()).warnings;
    assert!(matches!(&warnings[..], [only] if says(only, "`load`")));
    assert_eq!(import(&changed("ixx=\"0.5\"", "ixx=\"0.7\""), UrdfOptions::default()).warnings, []);
}

#[test]
fn a_misspelt_name_is_not_left_out_in_silence() {
    for (old, new, words) in [
        ("xyz=\"0 0 5", "xzy=\"0 0 5", "`xyz`"),
        ("damping=", "Damping=", "`damping`"),
        ("<inertial>", "<inertial><orgin/>", "`origin`"),
        ("<inertial>", "<inertial><xacro:box_inertia/>", "`<xacro:box_inertia>`"),
    ] {
        let warnings = import(&changed(old, new), UrdfOptions::default()).warnings;
        assert!(!warnings.is_empty() && warnings.iter().all(|warning| says(warning, words)), "{new}");
    }
}

#[test]
fn too_many_joints_are_refused_in_the_robots_own_file() {
    let joint = |i| {
        format!("<link name='l{i}'/><joint name='j{i}' type='planar'><parent link='a'/><child link='l{i}'/></joint>")
    };
    let text = format!("<robot><link name='a'/>{}</robot>", (0..3334).map(joint).collect::<String>());
    let errors = parse_urdf(text.as_bytes(), "r.urdf", UrdfOptions::default()).unwrap_err();
    assert!(says(&errors[0], "10002 coordinates") && errors[0].place.as_ref().unwrap().file == "r.urdf");
}

#[test]
fn faults_are_refused_with_their_line() {
    for (text, line, words) in [
        (changed("<child link=\"load\"", "<child link=\"lead\""), 29, "`load`"),
        (changed("<child link=\"load\"", "<child link=\"1st trolley\""), 27, "two joints"),
        (changed("<parent link=\"world\"", "<parent link=\"load\""), 19, "loop"),
        (changed("continuous", "continous"), 27, "`continuous`"),
        (changed("0 -1 0", "0 0 0"), 27, "no direction"),
        (changed("0 0 5", "0 0 ${h}"), 22, "xacro"),
        (changed("value=\"3\"", "value=\"3,5\""), 8, "point"),
        (changed("</robot>", ""), 3, "not closed"),
        (changed("</visual>", "</visuals>"), 6, "XML"),
        (b"<sdf/>".to_vec(), 1, "not URDF"),
    ] {
        let errors = parse_urdf(&text, "crane.urdf", UrdfOptions::default()).unwrap_err();
        assert!(
            matches!(&errors[..], [only] if only.place.as_ref().unwrap().line == line && says(only, words)),
            "{}",
            shown(&errors)
        );
    }
}
