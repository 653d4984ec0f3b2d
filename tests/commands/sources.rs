//! A model's own values, and models that travel without their files.

use dalembert::{Model, Options, SavedState, Source};

use crate::binary::checkout;
use crate::desk::Desk;

/// The acceleration of each of n masses is (slope(2) + road(1)) / m, which is (2·h + 7) / m.
const ROW: &str = "
parameters: {n: 1, h: 1, m: 1}
tables:
  slope: {points: [[0, 0], [1, h]], interpolation: linear}
  road: {file: data/road.csv, x: x, y: y, interpolation: linear}
parts: {spare: {use: data/spare.yaml}}
repeat:
  - for: i = 1..n
    coordinates: {x$i: 0}
    kinetic_energy: m * der(x$i)^2 / 2
    loads:
      push$i: {coordinate: x$i, force: slope(2) + road(1)}
";

fn desk() -> Desk {
    let desk = Desk::with_model(ROW);
    desk.write("data/road.csv", "x,y\n0,0\n2,14\n");
    desk.write("data/spare.yaml", "states: {z: {initial: 3}}");
    desk
}

fn accelerations(model: &Model) -> Vec<f64> {
    model.start(&Options::new()).unwrap().accelerations()
}

#[test]
fn values_that_shape_the_equations_derive_them_again_with_no_file() {
    let model = Model::load(desk().path("m.yaml")).unwrap();
    assert_eq!(accelerations(&model), [9.0]);
    assert!(model.start(&Options::new().set("h", 2.0)).is_err() && model.start(&Options::new().set("n", 2.0)).is_err());
    let longer = model.with(&Options::new().set("n", 2.0).assign("x2=m")).unwrap();
    let steeper = longer.with(&Options::new().assign("h=n+0.5").set("m", 4.0)).unwrap();
    assert_eq!((accelerations(&longer), accelerations(&steeper)), (vec![9.0; 2], vec![3.0; 2]));
    assert_eq!(steeper.start(&Options::new()).unwrap().get("x2").unwrap(), 1.0, "an expression is worked out once");
    assert_eq!(steeper.parameter_values(&Options::new()).unwrap(), [2.0, 2.5, 4.0]);
    let mut batch = [0.0; 2];
    steeper.batch(&[]).unwrap().accelerations(&[0.0; 6], &mut batch).unwrap();
    assert_eq!(batch, [3.0; 2]);
    for name in ["x2", "mass"] {
        assert!(model.with(&Options::new().set(name, 1.0)).is_err());
    }
    assert!(model.with(&Options::new().set("m", f64::NAN)).is_err());
}

#[test]
fn a_saved_state_takes_the_place_of_a_models_own_start() {
    let model = Source::read(desk().path("m.yaml"))
        .unwrap()
        .derive(&Options::new().set("x1", 1.0).assign("der(x1)=2"))
        .unwrap();
    let mut first = model.start(&Options::new()).unwrap();
    first.advance_to(1.0).unwrap();
    let options = Options::new().resume(SavedState::parse(&first.save()).unwrap()).duration(2.0);
    // x = 1 + 2·t + 9·t²/2
    let x = model.simulate(&options).unwrap().column("x1").unwrap().to_vec();
    assert!((x[0] - 7.5).abs() < 1e-9 && (x[x.len() - 1] - 23.0).abs() < 1e-9, "{x:?}");
    assert!(model.equilibrium(&options).is_err());
}

#[test]
fn a_packed_model_has_its_files_and_its_values() {
    let options = Options::new().set("n", 2.0).assign("h=2.5").set("m", 4.0);
    let packed =
        Source::read(desk().path("m.yaml")).unwrap().without(&["push1"]).derive(&options).unwrap().pack().unwrap();
    // That file was packed from the same model by the first release that could, and must never be written again.
    for bytes in [&packed, &std::fs::read(checkout("tests/stored/row.packed")).unwrap()] {
        let model = Model::unpack(bytes).unwrap();
        assert_eq!((accelerations(&model), model.states()), (vec![0.0, 3.0], vec!["spare.z"]));
    }
    for length in (0..packed.len()).step_by(7) {
        assert!(Model::unpack(&packed[..length]).unwrap_err().to_string().contains("damaged"));
    }
    let later = String::from_utf8(packed).unwrap().replace(r#""version":1"#, r#""version":2"#);
    assert!(Model::unpack(later.as_bytes()).unwrap_err().to_string().contains("version 2"));
}
