//! What `run` leaves in its folder.

use std::fs;

use serde_json::Value;

use crate::desk::{Desk, OSCILLATOR};

#[test]
fn the_summary_is_what_json_prints_and_agrees_with_the_rows_exactly() {
    let desk = Desk::with_model(OSCILLATOR);
    let summary = desk.json("run m.yaml --duration 2*pi --sample pi/50");
    assert_eq!(summary, serde_json::from_str::<Value>(&desk.read("out/m/summary.json")).unwrap());
    let mut listed: Vec<&str> =
        summary["files"].as_array().unwrap().iter().map(|name| name.as_str().unwrap()).collect();
    listed.sort();
    assert_eq!(listed, desk.list("out/m"));
    assert!(desk.read("out/m/trajectory.csv").starts_with("t,x,der(x),energy."));
    assert_eq!(desk.read("out/m/events.csv"), "t,kind,name,impulse,energy_change,x,der(x)\n");

    let rows = desk.rows("out/m/trajectory.csv");
    assert_eq!((rows.len(), summary["final"]["der(x)"].as_f64()), (101, Some(rows[100][2])));
    // The squares of cos t add up to 50 over a period, and the last row adds 1.
    for (key, expected) in [("min", -1.0), ("max", 1.0), ("rms", (51.0_f64 / 101.0).sqrt())] {
        assert!((summary[key]["x"].as_f64().unwrap() - expected).abs() < 1e-7, "{key}");
    }
}

#[test]
fn old_pictures_go_and_the_users_own_files_stay() {
    let desk = Desk::with_model(&format!("{OSCILLATOR}plots: {{mine: [x]}}"));
    desk.json("run m.yaml --out o --animate --sample 1");
    fs::copy(desk.path("o/mine.png"), desk.path("o/kept.png")).unwrap();
    desk.write("o/photo.png", "the user's");
    desk.write("m.yaml", OSCILLATOR);
    desk.json("run m.yaml --out o --no-plots");
    assert_eq!(desk.list("o"), ["events.csv", "kept.png", "photo.png", "summary.json", "trajectory.csv"]);
}

#[test]
fn bad_input_changes_nothing_and_still_answers_in_json() {
    let desk = Desk::with_model(OSCILLATOR);
    desk.write("broken.json", "{\"version\":");
    desk.refused("run missing.yaml", "missing.yaml");
    desk.refused("run m.yaml --durration 1", "--duration");
    desk.refused("run m.yaml --duration soon", "soon");
    desk.refused("run m.yaml --duration -1", "duration");
    desk.refused("run m.yaml --tolerance 0.5", "tolerance");
    desk.refused("run m.yaml --max-steps 0", "--max-steps");
    desk.refused("run m.yaml --set x", "=");
    desk.refused("run m.yaml --resume missing.json", "missing.json");
    desk.refused("run m.yaml --resume broken.json", "broken.json");
    desk.refused("run m.yaml --out m.yaml", "m.yaml");
    desk.refused("run m.yaml --out m.yaml/inside", "m.yaml");
    desk.refused("run m.yaml --save-state .", "cannot write");
    desk.refused("run m.yaml --save-state ./m.yaml", "overwritten");
    desk.refused("derive m.yaml --to rust --out m.yaml", "overwritten");
    assert_eq!(desk.list(""), ["broken.json", "m.yaml"]);
    assert_eq!(desk.read("m.yaml"), OSCILLATOR);
}

#[test]
fn a_run_past_its_limit_keeps_its_results_and_spares_the_saved_state() {
    let desk = Desk::with_model(OSCILLATOR);
    desk.write("state.json", "earlier");
    let ended = desk.run("run m.yaml --out o --duration 1000 --max-steps 50 --save-state state.json");
    assert!(ended.status == 1 && ended.stderr.contains("--max-steps"), "{ended:?}");
    let summary: Value = serde_json::from_str(&desk.read("o/summary.json")).unwrap();
    let last = desk.rows("o/trajectory.csv").pop().unwrap();
    assert!(summary["status"] == "failed" && summary["t"] == last[0] && (last[1] - last[0].cos()).abs() < 1e-6);
    assert!(desk.path("o/positions.png").exists());
    assert_eq!(desk.read("state.json"), "earlier");
}

#[test]
fn a_state_of_another_model_is_refused() {
    let desk = Desk::with_model(OSCILLATOR);
    desk.json("run m.yaml --no-plots --duration 1 --save-state states/a.json");
    desk.write("other.yaml", OSCILLATOR.replace("x^2", "x^4"));
    desk.refused("run other.yaml --resume states/a.json", "potential_energy");
}

#[test]
fn every_shell_gets_completions() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(Desk::new().run(&format!("completions {shell}")).stdout.contains("save-state"));
    }
}

/// Keeps a file from being replaced, as a spreadsheet that has it open does.
#[cfg(windows)]
fn hold(path: &std::path::Path) -> Option<fs::File> {
    use std::os::windows::fs::OpenOptionsExt;
    const FILE_SHARE_READ: u32 = 1;
    Some(fs::File::options().read(true).share_mode(FILE_SHARE_READ).open(path).unwrap())
}

/// Elsewhere an open file can be replaced, but a folder cannot.
#[cfg(not(windows))]
fn hold(path: &std::path::Path) -> Option<fs::File> {
    fs::remove_file(path).and_then(|()| fs::create_dir(path)).unwrap();
    None
}

#[test]
fn a_file_that_cannot_be_replaced_leaves_the_earlier_run_whole() {
    for name in ["trajectory.csv", "events.csv", "summary.json"] {
        let desk = Desk::with_model(OSCILLATOR);
        desk.json("run m.yaml --out o");
        let _held = hold(&desk.path(&format!("o/{name}")));
        let contents = || {
            let names = desk.list("o").into_iter().filter(|name| !name.contains(".partial."));
            Vec::from_iter(names.map(|name| (fs::read(desk.path(&format!("o/{name}"))).unwrap(), name)))
        };
        let (earlier, ended) = (contents(), desk.run("run m.yaml --out o --set x=2"));
        assert!(ended.status == 1 && ended.stderr.contains(name) && ended.stderr.contains(".partial.csv"), "{ended:?}");
        assert!(contents() == earlier && desk.rows("o/trajectory.partial.csv")[0][1] == 2.0, "{name}");
    }
}

#[test]
fn a_state_that_an_editor_has_saved_again_resumes() {
    let desk = Desk::with_model(OSCILLATOR);
    desk.json("run m.yaml --no-plots --duration 1 --save-state s.json");
    let text = format!("\u{feff}{}", desk.read("s.json").replace('\n', "\r\n"));
    let utf16 = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [utf16, text.replace("  ", "\u{a0}\u{a0}").into_bytes(), text.into_bytes()] {
        desk.write("s.json", bytes);
        let summary = desk.json("run m.yaml --no-plots --duration 2 --resume s.json");
        assert!((summary["final"]["x"].as_f64().unwrap() - 2_f64.cos()).abs() < 1e-7);
    }
}

/// Closed form: θ = 2·sin t. A release that counted no turns of a bushing saved an empty memory.
#[test]
fn a_state_without_the_turns_of_a_bushing_resumes() {
    let desk = Desk::with_model(
        "{coordinates: {a: {initial: 0, rate: 2}}, frames: {disc: {rotate: a}}, bodies: {disc: {mass: 1, inertia: 1}},
          bushings: {b: {frames: [disc, world], stiffness: [0, 0, 0, 0, 0, 1]}}}",
    );
    desk.json("run m.yaml --no-plots --duration 1.5 --save-state s.json");
    let mut state: serde_json::Value = serde_json::from_str(&desk.read("s.json")).unwrap();
    state["memory"].as_array_mut().unwrap().clear();
    desk.write("s.json", state.to_string());
    let summary = desk.json("run m.yaml --no-plots --duration 5 --resume s.json");
    assert!((summary["final"]["b.AZ"].as_f64().unwrap() - 2.0 * 5_f64.sin()).abs() < 1e-7);
}
