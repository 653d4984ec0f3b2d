//! Users' names stay text, wherever they are written.

use crate::desk::{Desk, OSCILLATOR};

#[test]
fn a_plot_stays_in_the_output_folder_whatever_its_name() {
    for name in ["../x", "a/b", "..", "energy", "Mine", "NUL", &"θ".repeat(300)] {
        let desk = Desk::with_model(&format!("{OSCILLATOR}plots: {{mine: [x], \"{name}\": [der(x)]}}"));
        let ended = desk.run("run m.yaml --out o/p --sample 1");
        let files = desk.list("");
        assert!(
            files
                .iter()
                .all(|file| file == "m.yaml" || file.strip_prefix("o/p/").is_some_and(|name| !name.contains('/')))
        );
        // Either the name is refused with its place, or the plot has a file of its own.
        let pictures = files.iter().filter(|file| file.ends_with(".png")).count();
        assert!(
            ended.status == 0 && pictures == 7 || ended.status == 2 && ended.stderr.contains("m.yaml:6"),
            "{ended:?}"
        );
    }
}

#[test]
fn a_model_stays_under_out_whatever_its_file_is_called() {
    let desk = Desk::new();
    desk.write("...yaml", OSCILLATOR);
    desk.json("run ...yaml --no-plots");
    assert_eq!(desk.list("out").len(), 3);
}

#[test]
fn no_cell_is_a_formula_and_no_heading_is_repeated() {
    for name in ["=1+1", "@SUM(1)", "-wall", "a,b", "kind"] {
        let desk = Desk::with_model(&format!(
            "coordinates: {{impulse: {{initial: 1, rate: -1}}}}\nkinetic_energy: der(impulse)^2 / 2\ncontacts: {{'{name}': {{gap: impulse}}}}"
        ));
        let ended = desk.run("run m.yaml --out o --no-plots");
        if name != "kind" && ended.status == 2 && ended.stderr.contains("m.yaml:3") {
            continue;
        }
        let mut events = csv::Reader::from_path(desk.path("o/events.csv")).unwrap();
        assert_eq!(
            events.headers().unwrap().iter().collect::<Vec<_>>()[3..],
            ["impulse", "energy_change", "state.impulse", "der(impulse)"]
        );
        let impact = events.records().next().unwrap().unwrap();
        assert!(impact[2].ends_with(name) && !impact[2].starts_with(['=', '@', '-', '+']), "{impact:?}");
        assert!((impact[3].parse::<f64>().unwrap() - 2.0).abs() < 1e-9);
    }
}
