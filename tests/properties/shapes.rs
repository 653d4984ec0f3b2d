//! Seeded throws of every supported pair of shapes, judged by a plain distance and by the laws of motion.
//!
//! `THROWS=1000` makes that many of each pair, `FIRST=500` starts at that seed, and `PAIR=space_box` keeps to the
//! pairs whose names hold that. A fault is shown with its model, and `--nocapture` shows each pair's worst figures.

mod plain;
mod throw;

use std::env;

use throw::{Method, Throw};

#[test]
fn thrown_shapes_neither_overlap_nor_gain_energy() {
    throw_all(Method::Exact, 3);
}

#[test]
fn stepped_shapes_do_not_pass_through_each_other() {
    throw_all(Method::Stepping, 11);
}

#[test]
fn compliant_shapes_do_not_pass_through_each_other() {
    throw_all(Method::Compliant, 23);
}

/// In this throw an edge all but lies along a rim, so that their nearest points race.
#[test]
fn a_racing_point_throws_nothing() {
    let kinds = plain::pairs().into_iter().find(|kinds| plain::name(kinds) == "space_stone_cylinder").unwrap();
    assert_eq!(Throw::new(&kinds, 3, Method::Stepping).judge(&mut [0.0; 3]), Ok(()));
}

/// Unless `THROWS` is set, it makes one throw of one pair in `every`.
fn throw_all(method: Method, every: u64) {
    let number = |name: &str| env::var(name).ok().map(|count| count.parse::<u64>().unwrap());
    let (only, mut faults) = (env::var("PAIR").unwrap_or_default(), 0);
    for (kinds, index) in plain::pairs().iter().zip(0..).filter(|(kinds, _)| plain::name(kinds).contains(&only)) {
        let (first, mut worst) = (number("FIRST").unwrap_or(0), [0.0; 3]);
        for seed in number("THROWS").map_or(index..index + u64::from(index % every == 0), |count| first..first + count)
        {
            let throw = Throw::new(kinds, seed, method);
            if let Err(fault) = throw.judge(&mut worst) {
                eprintln!("{} with seed {seed}: {fault}\n{}", plain::name(kinds), throw.text);
                faults += 1;
            }
        }
        let [overlap, gain, drift] = worst;
        println!("{}: overlap {overlap:.1e}, energy {gain:.1e}, momentum {drift:.1e}", plain::name(kinds));
    }
    assert_eq!(faults, 0);
}
