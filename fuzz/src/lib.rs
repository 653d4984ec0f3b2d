//! What every reader promises, whatever it is given.

use dalembert_diagnostic::Diagnostic;

/// A refusal has a cause, and shows on a terminal without harm.
pub fn check_errors(errors: &[Diagnostic]) {
    assert!(!errors.is_empty());
    for error in errors {
        assert!(!error.message.is_empty());
        assert!(!error.to_string().contains(|c: char| c.is_control() && c != '\n'));
    }
}

/// Points are finite, and their x rises.
pub fn check_points(points: &[[f64; 2]]) {
    assert!(points.as_flattened().iter().all(|value| value.is_finite()));
    assert!(points.is_sorted_by(|a, b| a[0] < b[0]));
}
