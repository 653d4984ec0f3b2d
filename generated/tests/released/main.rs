//! Code that a release generated must compile, and give the right answers, with every later release.
//!
//! The two modules stand for those in users' crates, so they are never generated again. If a change breaks them, mend
//! the change.

mod bound;
mod free;

use dalembert::{Model, Options};

#[test]
fn accelerations_of_version_1_match_the_closed_form() {
    let mut dynamics = free::dynamics().unwrap();
    dynamics.set_parameter("k", 6.0).unwrap();
    assert_eq!((dynamics.state_count(), dynamics.rate_count()), (2, 1));
    // −k·x + 2·t + |ẋ|
    assert_eq!(dynamics.accelerations(0.25, &[2.0, -3.0]).unwrap(), [-8.5]);
    let refusal = dynamics.set_parameter("h", 3.0).unwrap_err().to_string();
    assert!(refusal.contains("`ramp` would move"), "{refusal}");
    assert!(bound::dynamics().unwrap_err().to_string().contains("constraints"));
}

#[test]
fn every_primitive_of_version_1_matches_its_closed_form() {
    let mut simulation = Model::from_generated(bound::system()).start(&Options::new()).unwrap();
    simulation.advance_to(2.0).unwrap();
    let expected = [
        ("t", 1.5),
        ("ticks", 4.0),
        // The ball lands at t = 1 at 10 m/s and leaves at 5, and friction takes 0.02 of that impulse.
        ("height", 0.5 + 2.5 - 1.25),
        ("skid", 1.0 + 0.7 * 0.5),
        // Equal balls exchange their speeds at t = 1.
        ("struck", 0.5),
        // The pair has an inertia of 5, so it accelerates at t, and from t = 1 at 2.
        ("gear", 2.0 + 1.0 / 6.0 + 2.5 * 0.5 + 0.25),
        // From 3 m/s, at 3 m/s².
        ("brake", 1.5),
        // Atwood's machine accelerates at g/5.
        ("right", -9.0 - 2.25),
        ("rope.tension", 24.0),
        // The preload lifts the mount with 4 N against 4 N/m.
        ("preload", 14.0),
        ("sag", 1.0 - 3.0_f64.cos()),
        ("spin.qz", 0.75_f64.sin()),
    ];
    for (name, value) in expected {
        let found = simulation.get(name).unwrap();
        assert!((found - value).abs() < 1e-8, "{name} is {found}, not {value}");
    }
}
