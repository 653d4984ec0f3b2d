//! A linear model for people: a table of the modes, then the matrices.

use dalembert_runtime::analysis::UNDAMPED;
use dalembert_runtime::readable;

use super::{Linearization, Mode, Share};
use crate::text::aligned;

/// Matrices wider than this are left out.
const WIDEST_SHOWN: usize = 12;
/// The table shows this many entries of a shape, down to this share.
const SHOWN: (usize, f64) = (6, 0.005);

pub(super) fn whole(linear: &Linearization) -> String {
    let (x, u, y) = (&linear.states, &linear.inputs, &linear.outputs);
    if x.len() > WIDEST_SHOWN {
        return modes(linear) + "\nthe matrices are too wide to show; `--json` prints them";
    }
    let (mut text, rate) = (modes(linear), largest(linear.eigenvalues.iter().flatten()));
    let plain = [("A", &linear.a, x, x), ("B", &linear.b, x, u), ("C", &linear.c, y, x), ("D", &linear.d, y, u)];
    let further = [
        ("B_rate", &linear.b_rate, x, u),
        ("B_acceleration", &linear.b_acceleration, x, u),
        ("D_rate", &linear.d_rate, y, u),
        ("D_acceleration", &linear.d_acceleration, y, u),
    ];
    let further = further.into_iter().filter(|(_, matrix, ..)| largest(matrix.iter().flatten()) > 0.0);
    for (name, matrix, rows, columns) in plain.into_iter().chain(further) {
        if !rows.is_empty() && !columns.is_empty() {
            let mut lines = vec![[&[name.to_owned()], &columns[..]].concat()];
            lines.extend(rows.iter().zip(matrix).map(|(name, row)| [vec![name.clone()], cells(row, rate)].concat()));
            text += &format!("\n{}", aligned(&lines));
        }
    }
    text
}

/// An entry that is mere rounding shows as 0. That is judged by its row and by the fastest `rate`, since in a slow
/// model of great size the entries that matter can be tiny.
fn cells(row: &[f64], rate: f64) -> Vec<String> {
    let noise = 1e-14 * largest(row).min(rate.max(rate * rate));
    row.iter().map(|&entry| readable(if entry.abs() < noise { 0.0 } else { entry }, 6)).collect()
}

fn largest<'a>(values: impl IntoIterator<Item = &'a f64>) -> f64 {
    values.into_iter().fold(0.0, |largest, value| value.abs().max(largest))
}

fn modes(linear: &Linearization) -> String {
    if linear.states.is_empty() {
        return "no states: nothing is free to move\n".into();
    }
    let heading = ["mode", "frequency", "damping", "eigenvalue (1/s)", "motion", "shape"];
    let mut rows = Vec::from_iter(linear.modes.first().map(|_| heading.map(String::from).to_vec()));
    rows.extend(linear.modes.iter().enumerate().map(|(index, mode)| row(index + 1, mode)));
    let zeros = match linear.eigenvalues.iter().filter(|value| **value == [0.0; 2]).count() {
        0 => String::new(),
        1 => "1 eigenvalue is zero: a motion that nothing restores\n".into(),
        zeros => format!("{zeros} eigenvalues are zero: motions that nothing restores\n"),
    };
    format!("states: {}\n\n{}{zeros}", linear.states.join(", "), aligned(&rows))
}

fn row(number: usize, mode: &Mode) -> Vec<String> {
    let [re, im] = mode.eigenvalue;
    let (frequency, damping, eigenvalue) = match mode.frequency_hz {
        Some(frequency) => (
            format!("{} Hz", readable(frequency, 6)),
            format!("{} %", readable(100.0 * mode.damping_ratio, 4)),
            format!("{} ± {}i", readable(re, 6), readable(im, 6)),
        ),
        None => ("-".into(), "-".into(), readable(re, 6)),
    };
    let halving = readable(std::f64::consts::LN_2 / re.abs(), 3);
    let motion = match mode.damping_ratio {
        ratio if ratio < -UNDAMPED => format!("doubles in {halving} s"),
        ..=UNDAMPED => "undamped".into(),
        _ => format!("halves in {halving} s"),
    };
    let visible: Vec<_> = mode.shape.iter().filter(|share| share.amplitude >= SHOWN.1).collect();
    let mut shape: Vec<_> = visible.iter().take(SHOWN.0).map(|share| share_text(share)).collect();
    if visible.len() > SHOWN.0 {
        shape.push(format!("and {} more", visible.len() - SHOWN.0));
    }
    vec![number.to_string(), frequency, damping, eigenvalue, motion, shape.join(", ")]
}

fn share_text(share: &Share) -> String {
    let (name, amplitude) = (&share.name, readable(share.amplitude, 3));
    match share.phase_degrees.abs() {
        ..1.0 => format!("{name} {amplitude}"),
        179.0.. => format!("{name} -{amplitude}"),
        _ => format!("{name} {amplitude} at {:.0}°", share.phase_degrees),
    }
}
