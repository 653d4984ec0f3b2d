//! `import` and `schema`.

use crate::desk::Desk;

const CRANE: &str = include_str!("../../crates/model/tests/data/crane.urdf");

fn with_crane() -> Desk {
    let desk = Desk::new();
    desk.write("crane.urdf", CRANE);
    desk
}

/// Closed form: a damped trolley of 3 kg on a 30° slope, and a pendulum of 1 kg at 2 m with 0.5 kg·m² of its own.
#[test]
fn an_imported_robot_obeys_its_equations() {
    let desk = with_crane();
    assert!(desk.json("import crane.urdf --out crane.yaml")["notes"].to_string().contains("meshes"));
    let found = desk.json("eval crane.yaml --set t_joint=0.4 --set 'der(t_joint)=1.5' --set 'der(rail_travel)=2'");

    let (g, slope, angle, spin, speed) = (9.81, 30_f64.to_radians(), 0.4_f64, 1.5, 2.0);
    let coupling = 2.0 * (angle + slope).cos();
    let along = 4.0 * g * slope.sin() + 2.0 * (angle + slope).sin() * spin * spin - 0.7 * speed;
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

#[test]
fn the_robot_is_never_overwritten() {
    let desk = with_crane();
    desk.refused("import crane.urdf --out ./crane.urdf", "itself");
    assert_eq!(desk.read("crane.urdf"), CRANE);
}

#[test]
fn the_schema_is_printed() {
    assert_eq!(Desk::new().json("schema")["properties"]["joints"]["type"][0], "object");
}
