//! A model with `repeat` is the model that is written out by hand.

use dalembert::{Model, Options};

use crate::{gallery, model, run};

const CRADLE: &str = "
description: Newton's cradle, in which one ball in sends one ball out
parameters: {length: 0.2, radius: 0.015, m: 0.1, e: 1}
coordinates: {a1: -30 deg, a2: 0, a3: 0, a4: 0, a5: 0}
gravity: [0, -9.81]
frames:
  cord1: {translate: [-4*radius, 0], rotate: a1}
  cord2: {translate: [-2*radius, 0], rotate: a2}
  cord3: {rotate: a3}
  cord4: {translate: [2*radius, 0], rotate: a4}
  cord5: {translate: [4*radius, 0], rotate: a5}
  ball1: {parent: cord1, translate: [0, -length]}
  ball2: {parent: cord2, translate: [0, -length]}
  ball3: {parent: cord3, translate: [0, -length]}
  ball4: {parent: cord4, translate: [0, -length]}
  ball5: {parent: cord5, translate: [0, -length]}
bodies: {ball1: {mass: m}, ball2: {mass: m}, ball3: {mass: m}, ball4: {mass: m}, ball5: {mass: m}}
contacts:
  row: {spheres: [ball1, ball2, ball3, ball4, ball5], radius: radius, restitution: e}
simulation: {duration: 3}
";

#[test]
fn the_cradle_moves_as_it_does_written_out() {
    let models = [gallery("newtons_cradle"), model(CRADLE)];
    assert_eq!(models[0].columns(), models[1].columns());
    let [repeated, written] = models.map(|it| run(&it, &Options::new(), 3.0));
    assert_eq!(repeated.events().len(), written.events().len());
    for (a, b) in repeated.columns().unwrap().into_iter().zip(written.columns().unwrap()) {
        assert!((a - b).abs() < 1e-10, "{a} {b}");
    }
}

#[test]
fn the_library_can_change_a_range_when_it_loads_and_not_later() {
    let chain = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/cases/machines/chain.yaml");
    let longer = Model::load_with(chain, &[("n", 7.0)]).unwrap();
    assert_eq!(longer.positions().len(), 7);
    assert!(longer.start(&Options::new()).is_ok() && longer.start(&Options::new().set("n", 5.0)).is_err());
    assert!(Model::load_with(chain, &[("k", 1.0)]).is_err());
}
