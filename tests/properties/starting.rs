//! Long mechanisms assemble on the branch of their guesses, with the rates that their constraints need.

use dalembert::Options;

use crate::model;

/// Parallelograms in a row: each crank follows the first, and each coupler stays level.
#[test]
fn a_row_of_four_bars_follows_its_first_crank() {
    const LOOPS: usize = 200;
    let mut random = fastrand::Rng::with_seed(8);
    let mut coordinates = "coordinates:\n  a0: {initial: 0.3, rate: 2}\n".to_owned();
    let mut frames = "frames:\n  crank0: {rotate: a0}\n".to_owned();
    let (mut bodies, mut constraints) = ("bodies:\n".to_owned(), "constraints:\n".to_owned());
    for (last, i) in (0..LOOPS).zip(1..) {
        let [crank, coupler] = [0.3, -0.3].map(|angle| angle + 0.4 * (random.f64() - 0.5));
        coordinates += &format!("  a{i}: {{guess: {crank}}}\n  b{i}: {{guess: {coupler}}}\n");
        frames += &format!(
            "  crank{i}: {{translate: [{i}, 0], rotate: a{i}}}\n  tip{i}: {{parent: crank{i}, translate: [0, 1]}}\n  \
             coupler{i}: {{parent: crank{last}, translate: [0, 1], rotate: b{i}}}\n  \
             end{i}: {{parent: coupler{i}, translate: [1, 0]}}\n"
        );
        bodies += &format!("  coupler{i}: {{mass: 1, center: [0.5, 0]}}\n");
        constraints += &format!("  pin{i}: {{coincide: [end{i}, tip{i}]}}\n");
    }
    let start = model(&[coordinates, frames, bodies, constraints].concat()).start(&Options::new()).unwrap();
    for i in 1..=LOOPS {
        for (name, expected) in [("a#", 0.3), ("b#", -0.3), ("der(a#)", 2.0), ("der(b#)", -2.0)] {
            let name = name.replace('#', &i.to_string());
            assert!((start.get(&name).unwrap() - expected).abs() < 1e-10, "{name}");
        }
    }
}

/// The least kinetic energy with a given sum of rates gives each a share in proportion to 1/m. A train of gears
/// multiplies its ratios, however steep.
#[test]
fn omitted_rates_take_the_least_energy_among_any_masses_and_ratios() {
    let text = "coordinates: {x: 0, y: 0, z: 0, a: 0, b: 0, c: 0, d: {initial: 0, rate: 1}}
kinetic_energy: der(x)^2 + 3*der(y)^2 + 1e9*der(z)^2 + 1e-18*der(a)^2 + 1e-12*der(b)^2 + 1e-6*der(c)^2 + der(d)^2
constraints: {sum: x + y + z = 4*t, again: 3*x + 3*y + 3*z = 12*t, first: a = 300*b, second: b = 300*c, third: c = 300*d}";
    let (start, share) = (model(text).start(&Options::new()).unwrap(), 4.0 / (1.0 + 1.0 / 3.0 + 1e-9));
    for (name, expected) in [("der(x)", share), ("der(y)", share / 3.0), ("der(z)", share * 1e-9), ("der(a)", 2.7e7)] {
        assert!((start.get(name).unwrap() / expected - 1.0).abs() < 1e-6, "{name}");
    }
}

/// The least turn that brings the body's x axis onto a direction is about the normal to both.
#[test]
fn a_guessed_orientation_turns_no_more_than_it_must() {
    let text = "coordinates: {R: {orientation: 0, guess: true}}
frames: {body: {rotate: R}, tip: {parent: body, translate: [1, 0, 0]}, goal: {translate: [0, 0.6, 0.8]}}
bodies: {body: {mass: 1, inertia: 1}}
constraints: {aim: {coincide: [tip, goal]}}";
    let (start, half) = (model(text).start(&Options::new()).unwrap(), 0.5_f64.sqrt());
    for (name, expected) in [("R.qw", half), ("R.qx", 0.0), ("R.qy", -0.8 * half), ("R.qz", 0.6 * half)] {
        assert!((start.get(name).unwrap() - expected).abs() < 1e-7, "{name}");
    }
}
