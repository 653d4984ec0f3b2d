//! Ctrl-C, a disk that fills, a folder that is closed, and a reader that leaves.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::Value;

use crate::binary::{BINARY, Ended, Running};
use crate::desk::{Desk, OSCILLATOR};

/// Starts a run that would take many minutes, and waits until it has written rows.
fn long_run(desk: &Desk) -> Running {
    let arguments = "run m.yaml --out o --duration 1e8 --sample 20 --max-steps 1e12 --save-state s.json";
    let mut running = Running::start(Command::new(BINARY).args(arguments.split(' ')).current_dir(desk.path("")));
    while !desk.path("o/trajectory.partial.csv").metadata().is_ok_and(|file| file.len() > 0) {
        assert_eq!(running.child.try_wait().unwrap(), None);
        std::thread::sleep(Duration::from_millis(5));
    }
    running
}

/// Runs with files limited to a few dozen kilobytes, past which writes fail as they do on a full disk.
fn with_little_room(desk: &Desk, arguments: &str) -> Ended {
    let script = format!("ulimit -f 64; exec \"$0\" {arguments}");
    Running::start(Command::new("sh").args(["-c", &script, BINARY]).current_dir(desk.path(""))).wait()
}

#[test]
fn ctrl_c_keeps_the_results_and_a_state_to_resume() {
    let desk = Desk::with_model(OSCILLATOR);
    let running = long_run(&desk);
    assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", running.child.id())]).status().unwrap().success());
    let ended = running.wait();
    assert!(ended.status == 1 && ended.stderr.contains("interrupted at t = "), "{ended:?}");
    let summary: Value = serde_json::from_str(&desk.read("o/summary.json")).unwrap();
    let last = desk.rows("o/trajectory.csv").pop().unwrap();
    assert!(summary["status"] == "failed" && summary["t"] == last[0] && desk.path("o/energy.png").exists());

    let resumed = desk.json(&format!("run m.yaml --no-plots --resume s.json --duration {} --sample 1", last[0] + 1.0));
    let expected = last[1] * 1f64.cos() + last[2] * 1f64.sin();
    assert!((resumed["final"]["x"].as_f64().unwrap() - expected).abs() < 1e-7);
}

#[test]
fn neither_a_second_run_nor_a_kill_harms_earlier_results() {
    let desk = Desk::with_model(OSCILLATOR);
    desk.json("run m.yaml --out o --no-plots");
    let earlier = [desk.read("o/trajectory.csv"), desk.read("o/summary.json")];
    let mut running = long_run(&desk);
    desk.refused("run m.yaml --out o", "another run");
    running.child.kill().unwrap();
    running.wait();
    assert_eq!([desk.read("o/trajectory.csv"), desk.read("o/summary.json")], earlier);
    desk.json("run m.yaml --out o --no-plots");
    assert_eq!(desk.list("o"), ["events.csv", "summary.json", "trajectory.csv"]);
}

#[test]
fn a_full_disk_keeps_whole_rows() {
    let desk = Desk::with_model(OSCILLATOR);
    let ended = with_little_room(&desk, "run m.yaml --out o --no-plots --sample 1e-3");
    assert!(ended.status == 1 && ended.stderr.contains("cannot write"), "{ended:?}");
    let rows = desk.rows("o/trajectory.csv");
    assert!((100..10_000).contains(&rows.len()) && rows.iter().all(|row| (row[1] - row[0].cos()).abs() < 1e-6));
    assert!(desk.read("o/summary.json").contains("\"failed\""));
}

#[test]
fn a_full_disk_spares_earlier_results() {
    let desk = Desk::with_model(OSCILLATOR);
    desk.json("run m.yaml --out o");
    let earlier = desk.read("o/trajectory.csv");
    let ended = with_little_room(&desk, "run m.yaml --out o --sample 1e-3");
    assert!(ended.status == 1 && ended.stderr.contains(".partial.csv"), "{ended:?}");
    assert!(desk.read("o/trajectory.csv") == earlier && desk.path("o/energy.png").exists());
    assert!(desk.rows("o/trajectory.partial.csv").len() > 100);
}

#[test]
fn a_full_disk_spares_a_file_that_was_to_be_replaced() {
    let desk = Desk::with_gallery();
    desk.write("o/model.rs", "earlier");
    let ended = with_little_room(&desk, "derive models/engine_mounts.yaml --to rust --out o/model.rs");
    assert!(ended.status == 1 && ended.stderr.contains("cannot write"), "{ended:?}");
    assert!(desk.read("o/model.rs") == "earlier" && desk.list("o") == ["model.rs"]);
}

#[test]
fn a_trajectory_that_is_cut_short_has_all_its_events() {
    // The ball strikes at t = 1, 3, 5, ….
    let desk = Desk::with_model(
        "{coordinates: {y: 0.5}, kinetic_energy: der(y)^2 / 2, potential_energy: y, contacts: {floor: {gap: y}}}",
    );
    assert_eq!(with_little_room(&desk, "run m.yaml --out o --duration 1000 --sample 0.1").status, 1);
    let (end, impacts) =
        (desk.rows("o/trajectory.csv").pop().unwrap()[0], desk.read("o/events.csv").lines().count() - 1);
    assert!(end > 10.0 && 2.0 * impacts as f64 + 1.0 >= end, "{impacts} impacts in {end} s");
}

#[test]
fn a_slip_of_the_hand_costs_no_file_and_no_privacy() {
    let desk = Desk::with_model(OSCILLATOR);
    ["other.yaml", "data.csv", "s.json"].iter().for_each(|name| desk.write(name, "mine"));
    desk.refused("run m.yaml --save-state data.csv", "not for a saved state");
    desk.refused("run m.yaml --out o --save-state ./o/summary.json", "where the summary goes");
    desk.refused("derive m.yaml --out other.yaml", "not for equations");
    assert!(desk.read("other.yaml") == "mine" && desk.read("data.csv") == "mine");

    fs::set_permissions(desk.path("s.json"), fs::Permissions::from_mode(0o600)).unwrap();
    desk.json("run m.yaml --no-plots --save-state s.json");
    assert_eq!(desk.path("s.json").metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_closed_folder_is_refused_before_the_run() {
    let desk = Desk::with_model(OSCILLATOR);
    fs::create_dir(desk.path("closed")).unwrap();
    fs::set_permissions(desk.path("closed"), fs::Permissions::from_mode(0o555)).unwrap();
    // Permissions do not bind the superuser, so for them a folder stands in the way of the first file.
    let _ = fs::create_dir(desk.path("closed/trajectory.partial.csv"));
    desk.refused("run m.yaml --out closed", "cannot write");
    assert!(desk.list("closed").is_empty());
}

#[test]
fn a_closed_pipe_ends_quietly_with_the_results_kept() {
    let desk = Desk::with_model(OSCILLATOR);
    for arguments in
        ["run m.yaml --no-plots --json", "eval m.yaml", "derive m.yaml --to rust", "new", "completions bash"]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = Command::new(BINARY);
        command.args(arguments.split(' ')).current_dir(desk.path("")).stdout(writer).stderr(Stdio::piped());
        let ended = command.output().unwrap();
        assert!(ended.status.success() && ended.stderr.is_empty(), "{arguments}: {ended:?}");
    }
    assert_eq!(desk.rows("out/m/trajectory.csv").len(), 1001);
}

#[test]
fn a_state_resumes_from_a_pipe_as_from_its_file() {
    let desk = Desk::with_model(OSCILLATOR);
    desk.json("run m.yaml --no-plots --duration 1 --save-state s.json");
    desk.json("run m.yaml --no-plots --duration 2 --out filed --resume s.json");
    let script = "cat s.json | \"$0\" run m.yaml --no-plots --duration 2 --out piped --resume /dev/stdin";
    let ended = Running::start(Command::new("sh").args(["-c", script, BINARY]).current_dir(desk.path(""))).wait();
    assert_eq!(ended.status, 0, "{ended:?}");
    assert_eq!(desk.read("piped/trajectory.csv"), desk.read("filed/trajectory.csv"));
}
