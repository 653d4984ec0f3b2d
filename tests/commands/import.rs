//! `import` and `schema`.

use std::process::Command;

use crate::binary::{BINARY, Running};
use crate::desk::Desk;

const CRANE: &str = include_str!("../../crates/model/tests/data/crane.urdf");

fn with_crane() -> Desk {
    let desk = Desk::new();
    desk.write("crane.urdf", CRANE);
    desk
}

/// Closed form: a trolley of 3 kg on a 30° slope, with damping and dry friction,
/// and a pendulum of 1 kg at 2 m with 0.5 kg·m² of its own.
#[test]
fn an_imported_robot_obeys_its_equations() {
    let desk = with_crane();
    assert!(desk.json("import crane.urdf --out crane.yaml")["notes"].to_string().contains("meshes"));
    let found = desk.json("eval crane.yaml --set t_joint=0.4 --set 'der(t_joint)=1.5' --set 'der(rail_travel)=2'");

    let (g, slope, angle, spin, speed) = (9.81, 30_f64.to_radians(), 0.4_f64, 1.5, 2.0);
    let coupling = 2.0 * (angle + slope).cos();
    let along = 4.0 * g * slope.sin() + 2.0 * (angle + slope).sin() * spin * spin - 0.7 * speed - 0.1;
    let about = -2.0 * g * angle.sin();
    let determinant = 4.0 * 4.5 - coupling * coupling;
    let expected = [4.5 * along - coupling * about, 4.0 * about - coupling * along].map(|value| value / determinant);
    for (index, expected) in expected.into_iter().enumerate() {
        assert!((found["accelerations"][index].as_f64().unwrap() - expected).abs() < 1e-12, "{found}");
    }
}

#[test]
fn limits_stop_a_joint() {
    let desk = with_crane();
    desk.json("import crane.urdf --out crane.yaml --limits");
    let summary = desk.json("run crane.yaml --no-plots --duration 2");
    assert!((summary["max"]["rail_travel"].as_f64().unwrap() - 4.0).abs() < 1e-8, "{summary}");
}

#[test]
fn a_planar_joint_falls_freely_in_its_plane() {
    let desk = Desk::new();
    let inertial = "<inertial><mass value='2'/><inertia ixx='1' iyy='1' izz='1'/></inertial>";
    let joint = "<joint name='j' type='planar'><parent link='a'/><child link='b'/><axis xyz='0 3 4'/></joint>";
    desk.write("p.urdf", format!("<robot><link name='a'/><link name='b'>{inertial}</link>{joint}</robot>"));
    desk.json("import p.urdf --out p.yaml");
    let found = desk.json("eval p.yaml");
    let [x, y, turn] = [0, 1, 2].map(|index| found["accelerations"][index].as_f64().unwrap());
    assert!(x.hypot(turn) < 1e-12 && (y - 0.6 * 9.81).abs() < 1e-12, "{found}");
}

/// A unit cube about its origin.
const CUBE: &str =
    "v -.5 -.5 -.5\nv .5 -.5 -.5\nv .5 .5 -.5\nv -.5 .5 -.5\nv -.5 -.5 .5\nv .5 -.5 .5\nv .5 .5 .5\nv -.5 .5 .5
f 4 3 2 1\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n";

/// A robot of one link with these shapes, each 0.1 below its origin.
fn block(shapes: &[&str]) -> String {
    let collision = |shape| format!("<collision><origin xyz='0 0 -0.1'/><geometry>{shape}</geometry></collision>");
    let inertial = "<inertial><mass value='2'/><inertia ixx='1' iyy='1' izz='1'/></inertial>";
    format!("<robot><link name='block'>{inertial}{}</link></robot>", String::from_iter(shapes.iter().map(collision)))
}

/// Statics: each rests with its origin 0.1 above its centre, and so 0.4 above the floor.
#[test]
fn each_kind_of_collision_shape_rests_on_the_floor() {
    let desk = Desk::new();
    desk.write("robot/it's a cube.obj", CUBE);
    for shape in [
        "<box size='1 2 0.6'/>",
        "<sphere radius='0.3'/>",
        "<cylinder radius='1' length='0.6'/>",
        "<capsule radius='0.1' length='0.4'/>",
        "<mesh filename=\"it's a cube.obj\" scale='0.6 0.6 0.6'/>",
        "<mesh filename=\"it's a cube.obj\" scale='1 -2 0.6'/>",
    ] {
        desk.write("robot/r.urdf", block(&[shape]));
        desk.json("import robot/r.urdf --collisions --floor --floating --out models/r.yaml");
        let summary = desk.json("run models/r.yaml --no-plots --duration 0.2");
        assert!((summary["final"]["base_z"].as_f64().unwrap() - 0.4).abs() < 1e-8, "{shape}: {summary}");
    }
    assert_eq!(desk.run("import robot/r.urdf --floor").status, 2);
}

#[test]
fn packages_are_found_as_in_ros_or_else_listed() {
    let desk = Desk::new();
    let homes =
        [("own", "src/checkout"), ("sibling", "src/sibling"), ("deep", "ros1/a/b"), ("built", "ros2/share/built")];
    for (package, folder) in homes {
        desk.write(&format!("{folder}/package.xml"), format!("<package><name>{package}</name></package>"));
        desk.write(&format!("{folder}/meshes/m.obj"), CUBE);
    }
    desk.write("src/checkout/m.dae", "");
    let named = homes.map(|(package, _)| format!("{package}/meshes/m.obj")).into_iter();
    let named = named.chain(["own/m.dae", "lost/m.stl"].map(String::from));
    let meshes = Vec::from_iter(named.map(|name| format!("<mesh filename='package://{name}'/>")));
    desk.write("src/checkout/urdf/r.urdf", block(&Vec::from_iter(meshes.iter().map(String::as_str))));

    let mut command = Command::new(BINARY);
    command.args("import src/checkout/urdf/r.urdf --collisions --floating --out out/r.yaml".split(' '));
    command.env("ROS_PACKAGE_PATH", desk.path("ros1")).env("AMENT_PREFIX_PATH", desk.path("ros2"));
    let ended = Running::start(command.current_dir(desk.path(""))).wait();
    assert!(ended.stderr.contains("2 of 6 collision meshes"), "{ended:?}");
    assert!(
        ended.stdout.contains("own/m.dae`; only STL and OBJ") && ended.stdout.contains("lost/m.stl`; it is missing")
    );
    for (_, folder) in homes {
        assert!(desk.read("out/r.yaml").contains(&format!("'../{folder}/meshes/m.obj'")), "{folder}");
    }
    desk.json("check out/r.yaml");
}

#[test]
fn the_robot_is_never_overwritten() {
    let desk = with_crane();
    desk.refused("import crane.urdf --out ./crane.urdf", "itself");
    assert_eq!(desk.read("crane.urdf"), CRANE);
    for name in ["other.urdf", "data.CSV"] {
        desk.write(name, "mine");
        desk.refused(&format!("import crane.urdf --out {name}"), "not for a model");
        assert_eq!(desk.read(name), "mine");
    }
}

#[test]
fn an_edited_model_is_kept_beside_the_new_one() {
    let desk = with_crane();
    for (edit, copy) in [("first", "o/c.old.yaml"), ("second", "o/c.old2.yaml")] {
        desk.write("o/c.yaml", edit);
        assert!(desk.json("import crane.urdf --out o/c.yaml")["warnings"].to_string().contains(&copy[2..]));
        assert_eq!(desk.read(copy), edit);
    }
    desk.json("import crane.urdf --out o/c.yaml");
    assert_eq!(desk.list("o"), ["c.old.yaml", "c.old2.yaml", "c.yaml"]);
}

/// Closed form: 2 kg that fall against a friction of 10 N, and that 20 N hold.
#[test]
fn a_robot_runs_without_an_import_and_has_its_dry_friction() {
    let desk = Desk::new();
    for (friction, drop) in [(10, (9.81 - 5.0) / 2.0), (20, 0.0)] {
        let inertial = "<inertial><mass value='2'/><inertia ixx='-5.4e-20' iyy='0' izz='0'/></inertial><visual/>";
        let ends = format!("<parent link='a'/><child link='b'/><axis xyz='0 0 -1'/><dynamics friction='{friction}'/>");
        let links = format!("<link name='a'/><link name='b'>{inertial}</link><gazebo>this & that</gazebo>");
        desk.write("lift.urdf", format!("<robot>{links}<joint name='j' type='prismatic'>{ends}</joint></robot>"));
        let summary = desk.json("run lift.urdf --no-plots --duration 1");
        assert!(
            (summary["final"]["j"].as_f64().unwrap() - drop).abs() < 1e-9 && summary["model"] == "lift",
            "{summary}"
        );
        assert!(desk.run("check lift.urdf").stderr.contains("1 visual"));
    }
    for (text, words) in [("<?xml version='1.0'?>\n<sdf/>", "it is SDF"), ("<mujoco/>", "it is MJCF")] {
        desk.write("r.xml", text);
        ["run", "import"].iter().for_each(|command| desk.refused(&format!("{command} r.xml"), words));
    }
}

#[test]
fn the_schema_is_printed() {
    assert_eq!(Desk::new().json("schema")["properties"]["joints"]["type"][0], "object");
}
