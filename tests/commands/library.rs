//! The public library, against closed forms.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use dalembert::{Cases, ErrorKind, Model, Monitor, Options, Output, Simulation, Stop, Sweep};

use crate::desk::Desk;

const BALL: &str = "
parameters: {m: 2, weight: 10 * m, push: 0}
coordinates: {y: 5}
kinetic_energy: m * der(y)^2 / 2
potential_energy: weight * y
loads: {motor: {coordinate: y, force: push}}
contacts: {floor: {gap: y}}
events: {away: {when: y - 100, stop: true}}
outputs: {momentum: m * der(y)}
";

fn assert_near(simulation: &Simulation, name: &str, expected: f64) {
    let found = simulation.get(name).unwrap();
    assert!((found - expected).abs() < 1e-7, "{name} is {found}, not {expected}");
}

#[test]
fn columns_are_measured_through_an_impact_from_when_they_are_asked_for() {
    let mut simulation = Model::parse("ball", BALL).unwrap().start(&Options::new()).unwrap();
    assert_eq!(simulation.measure("y").unwrap_err().kind(), ErrorKind::Input);
    assert_eq!(simulation.start_measuring(&["height"]).unwrap_err().kind(), ErrorKind::Input);
    simulation.advance_to(0.5).unwrap();
    simulation.start_measuring(&["y", "momentum"]).unwrap();
    assert_eq!(simulation.measure("y").unwrap().rms, simulation.get("y").unwrap());
    // One whole period, in which y = 5·(1 − s²) for −1 ≤ s ≤ 1.
    for t in [0.7, 2.5] {
        simulation.advance_to(t).unwrap();
    }
    let expected = [[0.0, 5.0, 20.0 / 3.0, (40.0_f64 / 3.0).sqrt()], [-20.0, 20.0, 0.0, 20.0 / 3_f64.sqrt()]];
    for (name, expected) in ["y", "momentum"].into_iter().zip(expected) {
        let measure = simulation.measure(name).unwrap();
        let found = [measure.min, measure.max, measure.integral, measure.rms];
        assert!(found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-7), "{measure:?}");
    }
    assert_eq!(simulation.audit().fallbacks, 0);
}

#[test]
fn a_simulation_is_read_and_steered_by_name() {
    let model = Model::parse("ball", BALL).unwrap();
    assert_eq!((model.name(), model.positions(), model.rates()), ("ball", vec!["y"], vec!["der(y)"]));
    let mut simulation = model.start(&Options::new().set("m", 3.0).set("y", 20.0)).unwrap();
    assert_eq!((simulation.mass_matrix(), simulation.accelerations()), (Some(vec![vec![3.0]]), vec![-10.0]));
    assert_eq!(simulation.columns().unwrap().len(), model.columns().len());

    assert_eq!(simulation.advance_to(3.0).unwrap(), Stop::Reached);
    let [impact] = simulation.events() else { panic!("{:?}", simulation.events()) };
    assert!(impact.kind == "impact" && (impact.t - 2.0).abs() < 1e-9 && (impact.impulse - 120.0).abs() < 1e-7);
    assert_near(&simulation, "momentum", 30.0);

    // With its weight carried, it rises from 15 m at a steady 17 m/s.
    simulation.set("push", 30.0).unwrap();
    simulation.set("der(y)", 17.0).unwrap();
    assert_eq!(simulation.advance_to(50.0).unwrap(), Stop::Event("away".into()));
    assert_near(&simulation, "t", 8.0);
    assert!(simulation.audit().impacts == 1 && simulation.audit().energy_error < 1e-8);
}

#[test]
fn a_saved_simulation_goes_on_in_another_thread_or_in_the_binary() {
    let desk = Desk::with_model(BALL);
    let model = Model::load(desk.path("m.yaml")).unwrap();
    let mut first = model.start(&Options::new()).unwrap();
    first.advance_to(0.5).unwrap();
    let mut second = model.resume(&first.save(), &Options::new()).unwrap();
    let go_on = move || {
        second.advance_to(2.0).unwrap();
        assert_near(&second, "y", 5.0);
    };
    std::thread::spawn(go_on).join().unwrap();
    desk.write("s.json", first.save());
    let summary = desk.json("run m.yaml --no-plots --resume s.json --duration 2");
    assert!((summary["final"]["y"].as_f64().unwrap() - 5.0).abs() < 1e-7);
}

#[test]
fn a_run_to_files_gives_the_rows_that_the_binary_gives() {
    let desk = Desk::with_model(BALL);
    let (model, options) = (Model::load(desk.path("m.yaml")).unwrap(), Options::new().duration(4.0).sample(0.5));
    assert_eq!(model.run(&options, &Output::folder(desk.path("a")).plots(false)).unwrap().impacts, 2);
    desk.json("run m.yaml --out b --duration 4 --sample 0.5");
    assert_eq!(desk.read("a/trajectory.csv"), desk.read("b/trajectory.csv"));
}

#[test]
fn a_run_in_memory_has_what_the_files_have() {
    let desk = Desk::with_model(BALL);
    let options = Options::new().assign("y=2.5*m").duration_from("2*m").sample(0.5);
    let results = Model::load(desk.path("m.yaml")).unwrap().simulate(&options).unwrap();
    // It falls 5 m in 1 s, and bounces back as fast.
    assert_eq!(results.column("t").unwrap(), [0.0, 0.5, 1.0, 1.5, 2.0, 2.5, 3.0, 3.5, 4.0]);
    let heights = [5.0, 3.75, 0.0, 3.75, 5.0, 3.75, 0.0, 3.75, 5.0];
    assert!(results.column("y").unwrap().iter().zip(heights).all(|(found, expected)| (found - expected).abs() < 1e-7));
    assert!(results.events().len() == 2 && (results.events()[1].state[1] - 10.0).abs() < 1e-7);
    assert_eq!(results.column("height").unwrap_err().kind(), ErrorKind::Input);

    let (ours, theirs) =
        (serde_json::json!(results.summary()), desk.json("run m.yaml --set y=5 --duration 4 --sample 0.5"));
    for (key, value) in theirs.as_object().unwrap() {
        assert!(["seconds", "files"].contains(&key.as_str()) || ours[key] == *value, "{key}");
    }
}

#[test]
fn a_run_that_fails_is_an_error_that_has_its_rows() {
    // x = 1/(1 − t)
    let model = Model::parse("pole", "states: {x: {initial: 1, rate: x^2}}").unwrap();
    let error = model.simulate(&Options::new().duration(2.0).sample(0.25)).unwrap_err();
    let x = error.results().unwrap().column("x").unwrap();
    assert!(error.kind() == ErrorKind::Simulation && (x[2] - 2.0).abs() < 1e-7 && (x[3] - 4.0).abs() < 1e-6);
    let refusal = model.simulate(&Options::new().duration(1e8).sample(1.0)).unwrap_err();
    assert!(refusal.kind() == ErrorKind::Input && refusal.to_string().contains("in memory"), "{refusal}");
}

#[test]
fn a_monitor_hears_the_progress_and_interrupts() {
    #[derive(Default)]
    struct Halfway(AtomicBool);
    impl Monitor for Halfway {
        fn progress(&self, fraction: f64) {
            self.0.store(fraction >= 0.5, Ordering::Relaxed);
        }
        fn is_interrupted(&self) -> bool {
            self.0.load(Ordering::Relaxed)
        }
    }
    let model = Model::parse("ball", BALL).unwrap();
    let options = Options::new().duration(100.0).monitor(Arc::new(Halfway::default()));
    let error = model.simulate(&options).unwrap_err();
    assert!((50.0..52.0).contains(&error.results().unwrap().summary().t), "{error}");
    let error = model.tabulate(&options, &Sweep::new().vary("m", 1.0, 2.0, 10).threads(1)).unwrap_err();
    assert!(error.to_string().contains("after 5 of 10 runs"), "{error}");

    let mut simulation = model.start(&Options::new()).unwrap();
    assert_eq!(simulation.advance_monitored(2.0, &Halfway(true.into())).unwrap(), Stop::Interrupted);
    simulation.advance_to(2.0).unwrap();
    assert_near(&simulation, "y", 5.0);
}

#[test]
fn a_sweep_takes_listed_values_here_and_in_the_binary() {
    let desk = Desk::with_model(BALL);
    let (model, sweep) =
        (Model::load(desk.path("m.yaml")).unwrap(), Sweep::new().vary_over("y", &[20.0, 7.0, -1.0, 6.0]));
    let table = model.tabulate(&Options::new().duration(1.0), &sweep).unwrap();
    let (_, heights) = table.columns.iter().find(|column| column.0 == "y").unwrap();
    assert!([0, 1, 3].into_iter().zip([15.0, 2.0, 1.0]).all(|(row, expected)| (heights[row] - expected).abs() < 1e-7));
    assert_eq!(Vec::from_iter(table.errors.iter().map(Option::is_some)), [false, false, true, false]);

    assert_eq!(desk.json("sweep m.yaml --duration 1 --vary 'y=10*m,max(7, 1),-1,6' --out o")["failed"], 1);
    let firsts =
        Vec::from_iter(desk.read("o/sweep.csv").lines().map(|line| line.split(',').next().unwrap().to_owned()));
    assert_eq!(firsts, ["initial(y)", "20", "7", "-1", "6"]);
    desk.refused("sweep m.yaml --vary y=1,,2", "");
}

#[test]
fn random_cases_have_the_same_rows_for_any_threads_and_shards() {
    let desk = Desk::with_model(BALL);
    desk.write("c.csv", "der(y)\n0\n2\n");
    let sweep =
        "sweep m.yaml --duration 1 --cases c.csv --vary 'y=normal(20, 1)' --vary 'm=uniform(1, 2)' --runs 7 --seed 3";
    let rows = |flags: &str| {
        desk.json(&format!("{sweep} --no-plots --out o {flags}"));
        Vec::from_iter(desk.read("o/sweep.csv").lines().skip(1).map(String::from))
    };
    let whole = rows("--threads 1");
    assert_eq!((whole.len(), &whole), (14, &rows("--threads 3")));
    assert_eq!(whole, [1, 2, 3].map(|shard| rows(&format!("--shard {shard}/3"))).concat());

    let sweep = Sweep::new().cases(Cases::new().column("der(y)", &[0.0, 2.0])).runs(7).seed(3);
    let sweep = sweep.vary_normally("y", 20.0, 1.0).vary_uniformly("m", 1.0, 2.0);
    let table = Model::load(desk.path("m.yaml")).unwrap().tabulate(&Options::new().duration(1.0), &sweep).unwrap();
    let (_, heights) = table.columns.iter().find(|column| column.0 == "y").unwrap();
    for (row, line) in whole.iter().enumerate() {
        let given = [0, 1, 2].map(|column| table.columns[column].1[row]);
        assert!(line.split(',').take(3).map(|cell| cell.parse::<f64>().unwrap()).eq(given), "{line}");
        assert!((heights[row] - (given[0] + given[1] - 5.0)).abs() < 1e-7);
    }
}

#[test]
fn bad_cases_are_refused_at_their_line() {
    let desk = Desk::with_model(BALL);
    for (text, words) in [
        ("m,y\n1,2\n1,\n", "c.csv:3"),
        ("m,y\n1,2\n1,high\n", "c.csv:3"),
        ("m,y\n1,2,3\n", "c.csv:2"),
        ("m,why\n1,2\n", "c.csv:1"),
        ("m,m\n1,2\n", "more than one column"),
        ("m\n", "no rows"),
        ("1\n2\n", "column names"),
    ] {
        desk.write("c.csv", text);
        desk.refused("sweep m.yaml --cases c.csv", words);
    }
    desk.write("o/sweep.csv", "m\n1\n");
    desk.refused("sweep m.yaml --cases o/sweep.csv --out o", "holds the cases");
    desk.refused("sweep m.yaml --cases o/sweep.csv --vary m=1,2", "twice");
    let uneven = Sweep::new().cases(Cases::new().column("m", &[1.0]).column("y", &[1.0, 2.0]));
    let error = Model::parse("ball", BALL).unwrap().tabulate(&Options::new(), &uneven).unwrap_err();
    assert!(error.to_string().contains("2 and 1 cases"), "{error}");
}

#[test]
fn dots_at_events_do_not_depend_on_the_rows() {
    let model = Model::parse("ball", &format!("{BALL}\nplots: {{p: {{y: der(y), at: floor}}}}")).unwrap();
    let chart = |duration: f64, sample: f64| {
        let charts = model.simulate(&Options::new().duration(duration).sample(sample)).unwrap().charts();
        charts.into_iter().find(|chart| chart.0 == "p").unwrap().1
    };
    // The ball first lands at t = 1.
    assert!(chart(1.5, 0.7) == chart(1.5, 0.03) && chart(1.5, 0.7) != chart(0.9, 0.7));
}

#[test]
fn a_run_to_files_spares_the_models_data() {
    let desk = Desk::with_model(&format!("{BALL}tables: {{earlier: {{file: o/trajectory.csv, x: t, y: y}}}}"));
    desk.write("o/trajectory.csv", "t,y\n0,1\n1,2\n");
    let error = Model::load(desk.path("m.yaml")).unwrap().run(&Options::new(), &Output::folder(desk.path("o")));
    assert!(error.unwrap_err().kind() == ErrorKind::Input && desk.rows("o/trajectory.csv").len() == 2);
}

#[test]
fn a_quaternion_that_is_set_is_scaled_to_unit_length() {
    let text =
        "coordinates: {R: {orientation: 0}}\nframes: {top: {rotate: R}, tip: {parent: top, translate: [1, 0, 0]}}
bodies: {top: {mass: 1, inertia: [1, 1, 1]}}\noutputs: {across: tip.y}";
    let model = Model::parse("top", text).unwrap();
    // A quarter of a turn about z.
    assert_near(&model.start(&Options::new().set("R.qw", 3.0).set("R.qz", 3.0)).unwrap(), "across", 1.0);
    assert!(model.start(&Options::new().set("R.qw", 0.0)).is_err());
}

#[test]
fn a_clone_goes_its_own_way() {
    let mut first = Model::parse("ball", BALL).unwrap().start(&Options::new()).unwrap();
    first.advance_to(0.5).unwrap();
    let mut second = first.clone();
    second.set("push", 20.0).unwrap();
    for (simulation, height) in [(&mut second, 1.75), (&mut first, 0.95)] {
        simulation.advance_to(0.9).unwrap();
        assert_near(simulation, "y", height);
    }
}

/// These are promised, and a private field could take them away unnoticed.
const _: () = {
    use dalembert::{Audit, Batch, Equilibrium, Error, Event, Fit, Linearization, Measurements, Message, Run};
    use dalembert::{Check, Evaluation, Example, Imported, Operations, Results, SavedState, Source, Summary};
    use dalembert::{SweepSummary, SweepTable, Urdf};
    const fn shareable<T: Clone + std::fmt::Debug + Send + Sync>() {}
    shareable::<(Model, Options, Simulation, Stop, Event, Audit, Error, Message, Output)>();
    shareable::<(Batch, Equilibrium, Linearization, Sweep, Run, Measurements, Fit)>();
    shareable::<(Check, Evaluation, Example, Imported, Operations, Results, SavedState, Source, Summary)>();
    shareable::<(SweepSummary, SweepTable, Urdf)>();
    const fn catchable<T: std::panic::UnwindSafe + std::panic::RefUnwindSafe>() {}
    catchable::<(Options, Error, Fit, Sweep, Measurements, Output)>();
};

#[test]
fn what_is_refused_says_why_and_changes_nothing() {
    let error = Model::parse("ball", &BALL.replace("weight * y", "wieght * y")).unwrap_err();
    assert_eq!((error.kind(), error.messages()[0].place()), (ErrorKind::Input, Some(("ball.yaml", 5, 19))));
    let model = Model::parse("ball", BALL).unwrap();
    assert!(model.start(&Options::new().set("mass", 1.0)).unwrap_err().to_string().contains("mass"));
    assert!(model.resume("{}", &Options::new()).is_err());

    let mut simulation = model.start(&Options::new()).unwrap();
    assert!(simulation.get("z").is_err());
    for (name, value) in [("t", 1.0), ("momentum", 1.0), ("push", f64::NAN), ("y", f64::INFINITY), ("y", -1.0)] {
        assert_eq!(simulation.set(name, value).map_err(|error| error.kind()), Err(ErrorKind::Input), "{name}");
    }
    assert!(simulation.advance_to(-1.0).is_err() && simulation.advance_to(f64::NAN).is_err());
    simulation.advance_to(0.5).unwrap();
    assert_near(&simulation, "y", 3.75);
}
