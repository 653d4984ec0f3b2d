use std::f64::consts::PI;

use dalembert_model::Settings;

use crate::read;

const NAMES: &str =
    "coordinates: {y: 0}\nparameters: {E: 2, lambda: 4, no: 6, θ₁: 7, sin: 8, null: 9, and: 10, 質量: 11}";

#[test]
fn numbers_operators_and_names_have_their_usual_meaning() {
    let model = read(NAMES);
    for (text, expected) in [
        ("-E^2 + 2^3^2 + 2**-1", 508.5),
        ("-2^2", -4.0),
        ("(-2)^2", 4.0),
        ("2 - 3 - 4 + - - 1", -4.0),
        ("12 / 3 / 2 * 4", 8.0),
        ("1/2 + .5 + 1e-3 + 1.E1 + 010", 21.001),
        ("180 deg + 90° + 90deg", 2.0 * PI),
        ("1 / 180 deg", 1.0 / PI),
        ("30 * E * deg", PI / 3.0),
        ("sin(30 deg) * sin", 4.0),
        ("lambda + no + θ₁ + null + and + 質量", 47.0),
        ("−2 × 3e−1", -0.6),
        ("atan2(1, 0) + max(1, 5, 3) - min(2, -1)", PI / 2.0 + 6.0),
        ("step(0) + step(-1) + sign(0) + sign(-3) * abs(-2)", -1.0),
        ("log(exp(3)) + sqrt(16)", 7.0),
    ] {
        let value = Settings::default().evaluate(&model, text).unwrap();
        assert!((value - expected).abs() < 1e-13, "{text} is {value}");
    }
}

/// A random sum or product, written with the fewest brackets: its text, its value, and how tightly it binds.
fn random(rng: &mut fastrand::Rng, depth: u32) -> (String, f64, u8) {
    if depth == 0 {
        let number = rng.u8(1..9);
        return (number.to_string(), number.into(), 3);
    }
    let (symbol, binding, apply): (_, _, fn(f64, f64) -> f64) = match rng.u8(..4) {
        0 => ('+', 1, |a, b| a + b),
        1 => ('-', 1, |a, b| a - b),
        2 => ('*', 2, |a, b| a * b),
        _ => ('/', 2, |a, b| a / b),
    };
    let [(left, a), (right, b)] = [binding, binding + 1].map(|needed| {
        let depth = rng.u32(..depth);
        let (text, value, binds) = random(rng, depth);
        (if binds < needed { format!("({text})") } else { text }, value)
    });
    (format!("{left}{symbol}{right}"), apply(a, b), binding)
}

#[test]
fn precedence_holds_on_random_expressions() {
    let (model, mut rng) = (read(NAMES), fastrand::Rng::with_seed(1));
    for _ in 0..2000 {
        let (text, value, _) = random(&mut rng, 7);
        assert_eq!(Settings::default().evaluate(&model, &text).ok(), value.is_finite().then_some(value), "{text}");
    }
}

#[test]
fn long_sums_and_chains_need_no_stack() {
    let chain: String = (0..30_000).map(|i| format!("  p{i}: p{} + 1\n", i + 1)).collect();
    let sum = vec!["p0"; 100_000].join(" + ");
    let model = read(&format!("coordinates: {{x: 0}}\nparameters:\n  sum: {sum}\n{chain}  p30000: 0\n"));
    assert_eq!(Settings::default().evaluate(&model, "sum").unwrap(), 3e9);
}

#[test]
fn definitions_are_shared_and_not_copied() {
    let doubling: String = (1..=200).map(|i| format!("  d{i}: d{0} + d{0}\n", i - 1)).collect();
    let model =
        read(&format!("coordinates: {{x: 0}}\noutputs: {{v: der(d200 * x)}}\ndefinitions:\n  d0: 1\n{doubling}"));
    assert_eq!(Settings::default().evaluate(&model, "d200").unwrap(), 2_f64.powi(200));
}
