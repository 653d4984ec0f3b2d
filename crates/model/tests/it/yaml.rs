use crate::{EVERYTHING, data, read, saved_again, shown};

#[test]
fn a_model_saved_in_any_way_is_the_same() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["mount.bus", "damper.csv"] {
        std::fs::copy(data().join(name), folder.path().join(name)).unwrap();
    }
    let (path, clean) = (folder.path().join("m.yaml"), read(EVERYTHING).fingerprints());
    let latin: Vec<u8> = EVERYTHING.replace(" deg", "°").chars().map(|c| c as u8).collect();
    let typed = [
        format!("%YAML 1.2\n---\n{EVERYTHING}...\n"),
        format!("---\n{EVERYTHING}---\n"),
        EVERYTHING.replace(": ", ":\t"),
        EVERYTHING.replace("-9", "−9"),
    ];
    for (index, bytes) in saved_again(EVERYTHING).into_iter().chain(typed.map(Vec::from)).chain([latin]).enumerate() {
        std::fs::write(&path, bytes).unwrap();
        let model = dalembert_model::load(&path).unwrap_or_else(|errors| panic!("{index}: {}", shown(&errors)));
        assert_eq!(model.fingerprints(), clean, "{index}");
    }
}

#[test]
fn each_spelling_means_the_same() {
    let clean = "frames:\n  f:\n    translate:\n      - max(0, -x, min(x, 1))\n      - 2\n  g:\n    rotate: 1\n";
    let model = |text: &str| read(&format!("coordinates: {{x: 0}}\n{text}")).fingerprints();
    for text in [
        "frames: {f: {translate: [max(0, -x, min(x, 1)), 2]}, g: {rotate: 1}}",
        "frames: {f: {translate: [max(0, - x,min(x,1)),2,]}, g: {rotate: '1'}}",
        "frames: {f: {translate: [max(0,\n -x, min(x,\n 1)), \"2\"]},\ng: {rotate: !!float 1}\n}",
        r#"{"frames": {"f": {"translate": ["max(0, -x, min(x, 1))", 2.0]}, "g": {"rotate":"\x31"}}}"#.strip_prefix('{').unwrap().strip_suffix('}').unwrap(),
        "# it's [not (a, list\ndescription: |\n  don't [count (these\n\n  \"either\nframes: {f: {translate: [max(0, -x, min(x, 1)), 2]}, g: {rotate: 1}}",
        "description: Bob's [open (bracket\nframes: {f: {translate: [max(0, -x, min(x, 1)), 2]}, g: {rotate: 1}}\nloads:\nsprings: {}\nsimulation: null",
        "description: it is\n  'tis [so\n\n  &a &a\nframes: {f: {translate: [max(0, -x, min(x, 1)), 2]}, g: {rotate: 1}}",
        "frames:\n  g:\n    rotate:\n    - z: 1\n  f:\n    translate:\n      [max(0, -x, min(x, 1)), 2]",
        "frames:\n  g: &g {rotate: 1}\n  f: {<<: [{rotate: []}, *g], translate: &v [max(0, -x, min(x, 1)), 2]}",
        "frames:\n  <<: {g: {rotate: 1}, f: {}}\n  f: {translate: [max(0, -x, min(x, 1)), 2]}",
    ] {
        assert_eq!(model(text), model(clean), "{text}");
    }
}

#[test]
fn words_of_yaml_are_names_like_any_other() {
    let model = read(
        "coordinates: {y: 0, no: 0, null: 0, true: 0}\nframes: {null: {rotate: null}, on: {parent: null, rotate: true}}",
    );
    assert_eq!(model.coordinates.len(), 4);
    assert_eq!(model.frames.entries()[2].parent, model.frames.find("null").unwrap());
}

#[test]
fn a_description_keeps_its_text() {
    let model = read("{description: a (b, c)\n  d, coordinates: {x: 0}}");
    assert_eq!(model.description, "a (b, c) d");
}
