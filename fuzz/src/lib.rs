//! What every reader promises, whatever it is given.

use std::fmt::Display;

use dalembert::{Error, Options, Simulation};
use dalembert_diagnostic::Diagnostic;

/// A refusal has a cause, and shows on a terminal without harm.
pub fn check_errors(errors: &[Diagnostic]) {
    assert!(!errors.is_empty());
    for error in errors {
        assert!(!error.message.is_empty());
        check_shown(error);
    }
}

fn check_shown(error: &impl Display) {
    assert!(!error.to_string().contains(|c: char| c.is_control() && c != '\n'));
}

/// Points are finite, and their x rises.
pub fn check_points(points: &[[f64; 2]]) {
    assert!(points.as_flattened().iter().all(|value| value.is_finite()));
    assert!(points.is_sorted_by(|a, b| a[0] < b[0]));
}

/// The options of a run that is short enough to fuzz.
pub fn few_steps() -> Options {
    Options::new().max_steps(10).max_events(10)
}

/// A simulation is refused, or fails, or goes on with finite numbers. Gives it back if it goes on.
pub fn check_motion(started: Result<Simulation, Error>) -> Option<Simulation> {
    let mut simulation = started.inspect_err(check_shown).ok()?;
    simulation.advance_to(simulation.time() + 0.01).inspect_err(check_shown).ok()?;
    let columns = simulation.columns().inspect_err(check_shown).ok()?;
    assert!(columns.iter().all(|value| value.is_finite()), "{columns:?}");
    Some(simulation)
}

/// Every other time, changes one number and keeps the text valid, so that the input gets past its reader.
pub fn mutate(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    const VALUES: [&str; 12] = ["0", "1", "-1", "0.5", "-2", "7", "1e-9", "1e9", "1e17", "1e-300", "1e154", "-1e308"];
    let (text, seed) = (&data[..size], seed as usize);
    let starts_number = |&at: &usize| text[at].is_ascii_digit() && b" [-".contains(&text[at - 1]);
    let starts: Vec<usize> = (1..size).filter(starts_number).collect();
    if seed.is_multiple_of(2) || starts.is_empty() {
        return libfuzzer_sys::fuzzer_mutate(data, size, max_size);
    }
    let (start, value) = (starts[seed / 2 / VALUES.len() % starts.len()], VALUES[seed / 2 % VALUES.len()]);
    let end = start + text[start..].iter().take_while(|byte| b"0123456789.e-".contains(byte)).count();
    let start = start - usize::from(text[start - 1] == b'-');
    let changed = [&text[..start], value.as_bytes(), &text[end..]].concat();
    let size = changed.len().min(max_size);
    data[..size].copy_from_slice(&changed[..size]);
    size
}
