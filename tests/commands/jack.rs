//! The two sanity checks of the jack in a box, on the gallery's own file.

use crate::desk::Desk;

const G: f64 = 9.81;

fn assert_rows(desk: &Desk, count: usize, positions: impl Fn(f64) -> [f64; 6]) {
    let rows = desk.rows("o/trajectory.csv");
    assert_eq!(rows.len(), count);
    for row in rows {
        let expected = positions(row[0]);
        assert!(
            row[1..7].iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-8 * b.abs().max(1.0)),
            "{row:?} {expected:?}"
        );
    }
}

/// The jack's parabola and steady spin.
fn with_free_jack(t: f64, [x, y, theta]: [f64; 3]) -> [f64; 6] {
    [x, y, theta, 0.1 + t, 0.3 - G * t * t / 2.0, 0.3 + 2.0 * t]
}

#[test]
fn with_no_force_both_fall_freely() {
    let desk = Desk::with_gallery();
    desk.json("run models/jack_in_box.yaml --out o --no-plots --set lift=0 --set shake=0 --duration 0.5 --sample 0.01");
    assert_rows(&desk, 51, |t| with_free_jack(t, [0.0, -G * t * t / 2.0, 0.0]));
}

#[test]
fn with_no_contacts_the_two_move_independently() {
    let desk = Desk::with_gallery();
    let model = desk.read("models/jack_in_box.yaml");
    let kept = model.lines().filter(|line| !line.starts_with("contacts:") && !line.starts_with("  walls:"));
    desk.write("m.yaml", kept.collect::<Vec<_>>().join("\n"));
    desk.json("run m.yaml --out o --no-plots");
    // The lift exceeds the box's weight by a tenth, and θ̈ = 20·sin 2t / (20/3).
    assert_rows(&desk, 1001, |t| with_free_jack(t, [0.0, G * t * t / 20.0, 1.5 * t - 0.75 * (2.0 * t).sin()]));
}
