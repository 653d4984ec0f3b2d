//! What `export` says and refuses. The Python package's tests run the units, in an importer.

use serde_json::json;

use crate::desk::Desk;

const CART: &str = "
parameters: {n: 1, push: 0, road: 0, peak: 1, weight: {guess: 1}}
coordinates: {x: 0}
frames: {cart: {translate: [x, road]}}
bodies: {cart: {mass: 1}}
tables: {f: {points: [[0, 0], [1, peak]]}}
repeat: [{for: i = 1..n, loads: {motor$i: {coordinate: x, force: push + f(t) + weight}}}]
targets: der(der(x)) = 0
";

#[test]
fn it_says_what_the_unit_offers_and_writes_the_same_bytes_again() {
    let desk = Desk::with_model(CART);
    let answer = desk.json("export m.yaml --out a.fmu --input push --output 'der( x )'");
    assert_eq!(
        [&answer["inputs"], &answer["outputs"], &answer["warnings"]],
        [&json!(["push"]), &json!(["der(x)"]), &json!([])]
    );
    assert!(
        answer["model_exchange"] == true
            && answer["platforms"][0].as_str().unwrap().starts_with(std::env::consts::ARCH)
    );
    desk.json("export m.yaml --out b.fmu --input push --output 'der(x)' --platforms-from a.fmu");
    assert!(std::fs::read(desk.path("a.fmu")).unwrap() == std::fs::read(desk.path("b.fmu")).unwrap());
    let ended = desk.run("export m.yaml --out a.fmu --fmi 3 --input road");
    assert!(
        ended.stdout.contains("FMI 3.0, co-simulation\n") && ended.stderr.contains("how fast `road` changes"),
        "{ended:?}"
    );
}

#[test]
fn it_refuses_what_no_unit_could_do_and_writes_nothing() {
    let desk = Desk::with_model(CART);
    for (flags, words) in [
        ("--out m.yaml", "ends in .fmu"),
        ("--out a.fmu --fmi 1", "possible values"),
        ("--out a.fmu --input pushh", "unknown parameter"),
        ("--out a.fmu --input n", "a range uses it"),
        ("--out a.fmu --input peak", "points of a table"),
        ("--out a.fmu --input weight", "solves for it"),
        ("--out a.fmu --output y", "a column"),
        ("--out a.fmu --output t", "the time"),
        ("--out a.fmu --platforms-from m.yaml", "cannot take libraries"),
        ("--out a.fmu --platforms-from absent.fmu", "cannot take libraries"),
    ] {
        let ended = desk.run(&format!("export m.yaml {flags}"));
        assert!(ended.status == 2 && ended.stderr.contains(words), "{flags}: {ended:?}");
    }
    assert_eq!(desk.list(""), ["m.yaml"]);
}
