//! The gallery, as someone with only the binary meets it.

use std::collections::BTreeSet;
use std::fs;

use crate::binary::checkout;
use crate::desk::Desk;

#[test]
fn new_gives_all_of_models_and_each_model_runs_cleanly_on_its_own() {
    let mut copied = BTreeSet::from(["Cargo.toml", "lib.rs", "LICENSE-APACHE", "LICENSE-MIT"].map(String::from));
    let checkout = Desk::with_gallery();
    for entry in Desk::new().json("new")["models"].as_array().unwrap() {
        let (desk, name) = (Desk::new(), entry["name"].as_str().unwrap());
        assert_ne!(entry["description"], "", "{name}");
        desk.json(&format!("new {name}"));
        for file in desk.list("") {
            assert_eq!(
                fs::read(desk.path(&file)).unwrap(),
                fs::read(checkout.path(&format!("models/{file}"))).unwrap()
            );
            copied.insert(file);
        }
        // In full, these two would take longer than all the others together.
        let fewer = match name {
            "dominoes" => "--set n=8",
            "hopper" => "--set across=4 --set layers=2 --duration 0.5",
            _ => "",
        };
        let summary = desk.json(&format!("run {name}.yaml {fewer}"));
        assert_eq!(summary["warnings"], serde_json::json!([]), "{name}");
        assert!(summary["energy_error"].as_f64().unwrap() < 1e-5, "{name}: {}", summary["energy_error"]);
    }
    assert_eq!(copied, BTreeSet::from_iter(checkout.list("models")), "list each file in models/lib.rs");
}

#[test]
fn new_spares_an_edited_copy_and_suggests_names() {
    let desk = Desk::new();
    desk.refused("run pendulum", "`dalembert new pendulum`");
    desk.json("new pendulum");
    desk.json("new pendulum");
    desk.refused("run pendulum", "did you mean `pendulum.yaml`");
    desk.write("pendulum.yaml", "mine");
    desk.refused("new pendulum", "already here");
    assert_eq!(desk.read("pendulum.yaml"), "mine");
    desk.refused("new jack_in_a_box", "jack_in_box");
}

#[test]
fn the_gallery_page_shows_each_model() {
    let page = fs::read_to_string(checkout("docs/gallery.md")).unwrap();
    for model in dalembert::Example::all().iter().filter(|example| !example.is_part()) {
        let picture = format!("pictures/gallery/{}.png", model.name());
        assert!(page.contains(&picture) && checkout("docs").join(&picture).exists(), "{picture}");
    }
}
