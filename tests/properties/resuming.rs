//! A run that is saved and resumed ends where an unbroken one does.

use dalembert::Options;

use crate::{gallery, model, run};

/// Each with the times at which it is saved, and the end.
const RUNS: &[(&str, &[f64], f64)] = &[
    ("crane", &[5.0], 10.0),
    ("block_and_tackle", &[1.0], 2.0),
    ("moving_belt", &[2.0, 5.3], 10.0),
    ("horizontal_rail", &[1.0, 5.0], 10.0),
    ("bouncing_ball", &[1.0, 4.0636, 5.0], 10.0),
    ("sliding_rod", &[0.3, 1.0], 2.0),
    ("skidding_ball", &[0.5, 2.5], 3.0),
    ("die", &[0.9], 1.0),
    ("rolling_disc", &[1.0], 2.0),
    ("walker", &[5.0], 10.0),
    ("motor_winch", &[5.0], 10.0),
    ("suspension_arm", &[0.4], 1.0),
    // Between two ticks, and on one.
    ("cart_pole_swing_up", &[0.5012, 0.5], 1.0),
];

#[test]
fn every_kind_of_model_resumes() {
    let options = Options::new().tolerance(1e-10);
    for &(name, breaks, end) in RUNS {
        let model = gallery(name);
        let unbroken = run(&model, &options, end);
        for &time in breaks {
            let first = run(&model, &options, time);
            let mut second = model.resume(&first.save(), &options).unwrap_or_else(|error| panic!("{name}: {error}"));
            second.advance_to(end).unwrap();
            let events = first.events().len() + second.events().len();
            assert_eq!(events, unbroken.events().len(), "{name}, saved at {time}");
            for ((column, a), b) in
                model.columns().iter().zip(unbroken.columns().unwrap()).zip(second.columns().unwrap())
            {
                // A stiff force magnifies the error of a position by its stiffness, so the state is what is compared.
                if !column.contains('.')
                    || column.starts_with("energy")
                    || column.starts_with("R.")
                    || column.ends_with("length")
                {
                    assert!(
                        (a - b).abs() <= 1e-6 * a.abs().max(1.0),
                        "{name}, saved at {time}: {column} is {a} and {b}"
                    );
                }
            }
        }
    }
}

const BUNGEE: &str = "parameters: {k: 100}
coordinates: {y: {initial: -1, rate: 3}}
gravity: [0, -10]
frames: {jumper: {translate: [0, y]}}
bodies: {jumper: {mass: 1}}
cables: {cord: {path: [{point: world}, {point: jumper}], stiffness: k}}";

#[test]
fn a_slack_cable_keeps_the_rest_length_of_its_start() {
    let bungee = model(BUNGEE);
    let mut resumed = bungee.resume(&run(&bungee, &Options::new(), 0.3).save(), &Options::new()).unwrap();
    assert!((resumed.get("cord.elongation").unwrap() + 0.45).abs() < 1e-9);
    resumed.advance_to(0.7).unwrap();
    assert_eq!(resumed.events()[0].kind, "taut");
    assert!((resumed.events()[0].t - 0.6).abs() < 1e-9);
}

#[test]
fn a_different_model_is_refused_with_the_difference() {
    let saved = run(&model(BUNGEE), &Options::new(), 0.3).save();
    let refusal = |text: &str| model(text).resume(&saved, &Options::new()).unwrap_err().to_string();
    assert!(refusal(&BUNGEE.replace("mass: 1", "mass: 2")).contains("changed: `bodies.jumper`"));
    assert!(
        refusal(&format!("{BUNGEE}\nsprings: {{coil: {{extension: y, stiffness: 1}}}}"))
            .contains("added: `springs.coil`")
    );
    assert!(model(&format!("# A note.\n{BUNGEE}\noutputs: {{up: y}}")).resume(&saved, &Options::new()).is_ok());
}

#[test]
fn a_damaged_state_is_refused() {
    let bungee = model(BUNGEE);
    let saved = run(&bungee, &Options::new(), 0.3).save();
    for (damage, cause) in [
        (saved[..saved.len() / 2].to_owned(), "not a saved state"),
        (saved.replace("\"version\": 1", "\"version\": 99"), "version 99"),
        (saved.replace("der(y)", "der(z)"), "no value for `der(y)`"),
        (saved.replace("\"closed\": []", "\"closed\": [\"floor\"]"), "`floor`"),
    ] {
        let error = bungee.resume(&damage, &Options::new()).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
