//! Sweeps that are cut short and finished later, and shards that are joined.

use std::fs;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use dalembert::{Model, Monitor, Options, Output, Sweep};

use crate::desk::Desk;

/// x = cos(3·√(k/m)) at the end.
const SPRING: &str = "
parameters: {m: 1, k: 1}
coordinates: {x: 1}
kinetic_energy: m * der(x)^2 / 2
potential_energy: k * x^2 / 2
outputs: {square: x^2}
simulation: {duration: 3}
";

/// The runs of the first mass fail, with a comma in their cause.
const SWEEP: &str = "sweep m.yaml --vary m=-1:4:2 --vary k=1:90:90";

/// Interrupts once this share of the work is done.
struct Impatient(f64, AtomicBool);

impl Monitor for Impatient {
    fn progress(&self, share: f64) {
        self.1.fetch_or(share >= self.0, Ordering::Relaxed);
    }

    fn is_interrupted(&self) -> bool {
        self.1.load(Ordering::Relaxed)
    }
}

/// Leaves a shard of [`SWEEP`] unfinished in the folder `o`, and gives the number of its rows.
fn interrupt(desk: &Desk, [shard, shards]: [usize; 2], share: f64) -> usize {
    let model = Model::load(desk.path("m.yaml")).unwrap();
    let sweep = Sweep::new().vary("m", -1.0, 4.0, 2).vary("k", 1.0, 90.0, 90).shard(shard, shards).threads(1);
    let options = Options::new().monitor(Arc::new(Impatient(share, AtomicBool::new(false))));
    let summary = model.sweep_to(&options, &sweep, &Output::folder(desk.path("o"))).unwrap();
    assert!(summary.error.unwrap().to_string().contains("--resume") && summary.files[0].ends_with(".partial.csv"));
    summary.runs
}

fn with_whole_sweep() -> (Desk, String) {
    let desk = Desk::with_model(SPRING);
    desk.json(&format!("{SWEEP} --out whole"));
    let whole = desk.read("whole/sweep.csv");
    let last = Vec::from_iter(whole.lines().last().unwrap().split(','));
    assert!((last[4].parse::<f64>().unwrap() - (3.0 * 22.5_f64.sqrt()).cos()).abs() < 1e-6, "{last:?}");
    (desk, whole)
}

#[test]
fn an_interrupted_sweep_spares_the_earlier_one_and_can_be_finished() {
    let (desk, whole) = with_whole_sweep();
    desk.json("sweep m.yaml --vary k=1:2:3 --out o");
    let earlier = desk.read("o/sweep.csv");
    let rows = interrupt(&desk, [1, 1], 0.7);
    assert_eq!(desk.list("o"), ["sweep.csv", "sweep.partial.csv", "sweep.partial.json", "sweep.png"]);
    assert_eq!(desk.read("o/sweep.csv"), earlier);

    for (flags, words) in [("--duration 2", "settings differ"), ("--at-equilibrium", "varied values differ")] {
        desk.refused(&format!("{SWEEP} --out o --resume {flags}"), words);
    }
    desk.write("m.yaml", SPRING.replace("x: 1", "x: 2"));
    desk.refused(&format!("{SWEEP} --out o --resume"), "the model or its data files differ");
    desk.write("m.yaml", SPRING.replace('\n', "\r\n"));
    let partial = desk.read("o/sweep.partial.csv");
    desk.write("o/sweep.partial.csv", partial.replacen(",ok,3,0.", ",ok,3,0.1", 1));
    desk.refused(&format!("{SWEEP} --out o --resume"), "changed since it was written");
    desk.write("o/sweep.partial.csv", partial);

    let summary = desk.json(&format!("{SWEEP} --out o --resume"));
    assert!(summary["resumed"] == rows && summary["runs"] == 180 && summary["failed"] == 90, "{summary}");
    assert_eq!((desk.list("o"), desk.read("o/sweep.csv")), (desk.list("whole"), whole));
    assert!(fs::read(desk.path("o/sweep.png")).unwrap() == fs::read(desk.path("whole/sweep.png")).unwrap());
}

#[test]
fn a_killed_sweep_is_finished_from_wherever_its_file_ends() {
    let (desk, whole) = with_whole_sweep();
    interrupt(&desk, [1, 1], 0.1);
    let mut record: serde_json::Value = serde_json::from_str(&desk.read("o/sweep.partial.json")).unwrap();
    record["checksum"].take();
    let mut random = fastrand::Rng::with_seed(4);
    for length in [0, 5, whole.len() - 1, whole.len()].into_iter().chain((0..6).map(|_| random.usize(..whole.len()))) {
        // A crash of the machine can leave zeros at the end.
        let kept = &whole.as_bytes()[..length];
        desk.write("o/sweep.partial.csv", [kept, &vec![0; length % 3]].concat());
        desk.write("o/sweep.partial.json", record.to_string());
        let summary = desk.json(&format!("{SWEEP} --out o --no-plots --finish"));
        assert_eq!(summary["resumed"], kept.iter().filter(|&&byte| byte == b'\n').count().saturating_sub(1));
        assert_eq!(desk.read("o/sweep.csv"), whole, "{length}");
    }
}

#[test]
fn shards_are_joined_only_when_all_are_whole() {
    let (desk, whole) = with_whole_sweep();
    desk.refused("join whole", "there is no shard");
    assert_eq!(desk.json(&format!("{SWEEP} --out o --shard 1/3"))["warnings"].as_array().unwrap().len(), 1);
    let rows = interrupt(&desk, [3, 3], 0.3);
    desk.refused("join o", "shard 2 is missing, shard 3 is unfinished");
    for (shard, resumed) in [(1, 60), (2, 0), (3, rows)] {
        let summary = desk.json(&format!("{SWEEP} --out o --shard {shard}/3 --resume"));
        assert!(
            summary["resumed"] == resumed && summary["warnings"].to_string().contains("holds only one"),
            "{summary}"
        );
    }
    let joined = desk.json("join o");
    assert!(joined["runs"] == 180 && joined["failed"] == 90 && joined["shards"] == 3, "{joined}");
    assert_eq!(desk.read("o/sweep.csv"), whole);

    let second = desk.read("o/shard-2-of-3.csv");
    desk.write("o/shard-2-of-3.csv", second.trim_end().rsplit_once('\n').unwrap().0);
    desk.refused("join o", "cut short or changed");
    desk.write("o/shard-2-of-3.csv", format!("\u{feff}{}", second.replace('\n', "\r\n")));
    desk.json("join o --out again");
    assert_eq!(desk.read("again/sweep.csv"), whole);

    desk.json(&format!("{SWEEP} --out o --shard 2/3 --tolerance 1e-5"));
    desk.refused("join o", "are from different sweeps");
}

#[test]
fn shards_are_found_in_their_usual_folders() {
    let (desk, whole) = with_whole_sweep();
    (1..=11).for_each(|shard| drop(desk.json(&format!("{SWEEP} --shard {shard}/11"))));
    desk.json("join out/m");
    assert_eq!(desk.read("out/m/sweep.csv"), whole);
}

#[test]
fn a_sweep_still_starts_from_a_saved_state() {
    let desk = Desk::with_model(SPRING);
    desk.json("run m.yaml --no-plots --duration 1 --save-state s.json");
    desk.json("sweep m.yaml --vary k=1,1 --no-plots --resume s.json --finish --out o");
    let x: f64 = desk.read("o/sweep.csv").lines().last().unwrap().split(',').nth(3).unwrap().parse().unwrap();
    assert!((x - 3_f64.cos()).abs() < 1e-7);
}

#[test]
fn a_table_that_cannot_be_replaced_costs_no_rows() {
    let (desk, whole) = with_whole_sweep();
    desk.write("o/sweep.csv/in the way", "");
    let ended = desk.run(&format!("{SWEEP} --out o"));
    assert!(ended.status == 1 && ended.stderr.contains("--resume"), "{ended:?}");
    fs::remove_dir_all(desk.path("o/sweep.csv")).unwrap();
    assert_eq!(desk.json(&format!("{SWEEP} --out o --resume"))["resumed"], 180);
    assert_eq!(desk.read("o/sweep.csv"), whole);
}

#[cfg(unix)]
#[test]
fn a_sweep_keeps_whole_rows_through_ctrl_c_and_a_full_disk() {
    use std::process::Command;

    use crate::binary::{BINARY, Running};

    let (desk, sweep) = (Desk::with_model(SPRING), "sweep m.yaml --vary k=1:1e6:1e6 --out o");
    let rows_are_right = || {
        let text = desk.read("o/sweep.partial.csv");
        let row_is_right = |(k, row): (u32, &str)| {
            let cells: Vec<&str> = row.split(',').collect();
            let error = cells[3].parse::<f64>().unwrap() - (3.0 * f64::from(k).sqrt()).cos();
            cells[0] == k.to_string() && error.abs() < 1e-6 && row.ends_with(',')
        };
        text.ends_with('\n') && text.lines().count() > 5 && (1..).zip(text.lines().skip(1)).all(row_is_right)
    };
    let shell =
        |script: String| Running::start(Command::new("sh").args(["-c", &script, BINARY]).current_dir(desk.path("")));

    let mut running = shell(format!("exec \"$0\" {sweep}"));
    while !desk.path("o/sweep.partial.csv").metadata().is_ok_and(|file| file.len() > 4000) {
        assert_eq!(running.child.try_wait().unwrap(), None);
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    desk.refused(sweep, "another sweep");
    shell(format!("kill -INT {}", running.child.id())).wait();
    let ended = running.wait();
    assert!(ended.status == 1 && ended.stderr.contains("interrupted") && rows_are_right(), "{ended:?}");

    let ended = shell(format!("ulimit -f 16; exec \"$0\" {sweep}")).wait();
    assert!(ended.status == 1 && ended.stderr.contains("cannot write") && rows_are_right(), "{ended:?}");
    assert!(!desk.path("o/sweep.csv").exists());
}
