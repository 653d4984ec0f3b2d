//! Timing as the peers' script does it. The program that times generated code includes this file too.

use cpu_time::ThreadTime;

/// The thread's CPU seconds for one run of `work`: the best of 15 batches of about 20 ms.
pub(crate) fn best_seconds(mut work: impl FnMut()) -> f64 {
    let mut batch = |rounds: u32| {
        let start = ThreadTime::now();
        (0..rounds).for_each(|_| work());
        start.elapsed().as_secs_f64() / f64::from(rounds)
    };
    batch(1);
    let rounds = (0.02 / batch(3).max(1e-7)).ceil() as u32;
    (0..15).map(|_| batch(rounds)).fold(f64::INFINITY, f64::min)
}

/// The nanoseconds for a call of a derivative kernel, cycling through `inputs`, and the accelerations for each.
/// The model must have `links` scalar coordinates and no other state.
pub(crate) fn time_derivative(
    inputs: &[Vec<f64>],
    links: usize,
    kernel: impl Fn(&[f64], &mut [f64]),
) -> (f64, Vec<f64>) {
    let mut outputs = vec![vec![0.0; 2 * links + 1]; inputs.len()];
    let seconds =
        best_seconds(|| inputs.iter().zip(&mut outputs).for_each(|(inputs, outputs)| kernel(inputs, outputs)));
    (1e9 * seconds / inputs.len() as f64, outputs.iter().flat_map(|row| &row[links..2 * links]).copied().collect())
}
