//! `gradients`: what derivatives cost, in runs; and the cart-pole's swing-up.

use dalembert::{Goal, Model};
use serde_json::json;

use crate::report::{Report, figure};
use crate::timing::best_seconds;
use crate::{Options, Result, root};

/// Each is a model of the gallery, a column, and what its last value is differentiated by.
const CASES: [(&str, &str, [&str; 8]); 4] = [
    ("double_pendulum", "theta1", ["m1", "m2", "l1", "l2", "g", "theta1", "theta2", "der(theta1)"]),
    ("cart_pole", "x", ["cart_mass", "pole_mass", "l", "g", "push", "x", "theta", "der(x)"]),
    ("cart_pole_swing_up", "x", ["cart_mass", "pole_mass", "length", "g", "most", "x", "theta", "der(x)"]),
    ("crane", "x", ["g", "block_mass", "load_mass", "r", "travel", "hoisting", "x", "y"]),
];

pub(crate) fn run(_: &Options) -> Result<Report> {
    let (mut report, mut rows, options) = (Report::default(), Vec::new(), dalembert::Options::new());
    for (name, of, by) in CASES {
        let model = Model::load(root().join(format!("models/{name}.yaml")))?;
        model.gradient(&options, &[of], &by)?;
        let gradient = best_seconds(|| drop(model.gradient(&options, &[of], &by)));
        let run = best_seconds(|| drop(model.simulate(&options)));
        let bare = best_seconds(|| drop(model.start(&options).and_then(|mut run| run.advance_to(run.duration()))));
        report.results.push(json!({"case": name, "gradient": gradient, "run": run, "bare": bare}));
        let figures = [1e3 * gradient, gradient / run, gradient / bare].map(figure);
        rows.push([name.to_owned()].into_iter().chain(figures).collect());
    }
    report.table("A gradient by 8 values:", &["model", "ms", "in runs", "in runs with no rows"], rows);

    let model = Model::load(root().join("tests/cases/questions/swing_up.yaml"))?;
    let goal = Goal::minimize("integral(effort)").control("u=-20:20");
    let goal = ["x = 1", "theta = pi", "der(x) = 0", "der(theta) = 0"].into_iter().fold(goal, Goal::such_that);
    let (best, seconds) = (model.optimize(&options, &goal)?, best_seconds(|| drop(model.optimize(&options, &goal))));
    report.results.push(json!({"case": "swing_up", "seconds": seconds, "objective": best.objective}));
    let row = vec![figure(seconds), (best.history.len() - 1).to_string(), best.objective.to_string()];
    report.table("The cart-pole's swing-up, with 41 knots:", &["seconds", "iterations", "effort"], [row]);
    Ok(report)
}
