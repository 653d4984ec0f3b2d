use dalembert_model::{Model, Settings};

use crate::{read, says};

const MODEL: &str = "
parameters: {m: 2, k: 10*m, h: 1, rest: {guess: 1}}
definitions: {omega: sqrt(k / 10), moving: x}
coordinates: {x: 0, R: {orientation: 0}}
states: {z: 0}
tables: {ramp: {points: [[0, 0], [1, h]]}}";

fn values(model: &Model, settings: &Settings) -> Vec<String> {
    settings
        .values(model)
        .unwrap()
        .into_iter()
        .map(|(target, value)| format!("{}={value}", model.target_name(target)))
        .collect()
}

#[test]
fn settings_see_each_other_in_any_order() {
    let model = read(MODEL);
    let settings = model.settings(&["x = k", "der( x )=omega", "m=5", "R.wy=-m", "z=ramp(3)", "m=4"]).unwrap();
    assert_eq!(values(&model, &settings), ["x=40", "der(x)=2", "R.wy=-4", "z=3", "m=4"]);
    assert_eq!(values(&model, &model.settings(&["k=2*k", "m=3"]).unwrap()), ["k=60", "m=3"]);
}

#[test]
fn a_sweep_moves_what_follows_from_its_value() {
    let model = read(MODEL);
    let settings = model.settings(&["x=k"]).unwrap().with(model.target("m").unwrap(), 7.0);
    assert_eq!(values(&model, &settings), ["x=70", "m=7"]);
    assert_eq!(settings.evaluate(&model, "k / 2").unwrap(), 35.0);
}

#[test]
fn a_table_never_keeps_stale_points() {
    let mut model = read(MODEL);
    let settings = model.settings(&["h=2"]).unwrap();
    assert!(says(&settings.values(&model).unwrap_err(), "moves the points of `ramp`"));
    model.retabulate(&settings).unwrap();
    assert_eq!(model.tables.entries()[0].points, [[0.0, 0.0], [1.0, 2.0]]);
    assert_eq!(values(&model, &settings), ["h=2"]);
}

#[test]
fn bad_settings_are_explained() {
    let model = read(MODEL);
    for (text, words) in [
        ("mm=2", "the parameter `m`"),
        ("m", "no `=`"),
        ("m=", "empty"),
        ("=1", "empty"),
        ("m=1,5", "comma"),
        ("m=1/0", "finite"),
        ("m=k", "cycle"),
        ("omega=1", "cannot be set"),
        ("m=moving", "not a parameter"),
        ("x=rest", "solved for"),
    ] {
        let errors = model.settings(&[text]).unwrap_err();
        assert!(says(&errors[0], words), "{text}: {}", errors[0]);
    }
}
