//! `andrews`: error against work for Andrews' squeezer.

use dalembert::{Method, Model, Simulation};
use serde_json::json;

use crate::report::{Report, figure};
use crate::timing::best_seconds;
use crate::{Options, Result, root};

/// The reference solution at t = 0.03, from the Bari test set for initial value problems.
const REFERENCE: [(&str, f64); 6] = [
    ("beta", 15.810_771_196_299_04),
    ("Theta", -15.756_371_059_842_98),
    ("gamma", 0.040_822_240_130_731_01),
    ("Phi", -0.534_730_116_322_694_8),
    ("delta", 0.524_409_965_880_530_4),
    ("epsilon", 1.048_080_741_042_263),
];

pub(crate) fn run(_: &Options) -> Result<Report> {
    let model = Model::load(root().join("models/andrews_squeezer.yaml"))?;
    let (mut report, mut rows) = (Report::default(), Vec::new());
    for exponent in 3..=11 {
        let (tolerance, mut row) = (10_f64.powi(-exponent), vec![format!("1e-{exponent}")]);
        for (name, method) in [("explicit", Method::Explicit), ("implicit", Method::Implicit)] {
            let integrate = || -> Result<Simulation> {
                let mut simulation = model.start(&dalembert::Options::new().tolerance(tolerance).method(method))?;
                simulation.advance_to(0.03)?;
                Ok(simulation)
            };
            let (end, mut error) = (integrate()?, 0_f64);
            for (angle, value) in REFERENCE {
                error = error.max((end.get(angle)? - value).abs() / value.abs().max(1.0));
            }
            let (steps, seconds) = (end.audit().steps, best_seconds(|| drop(integrate())));
            report.results.push(json!({
                "case": "andrews", "peer": name, "tolerance": tolerance, "error": error, "steps": steps, "seconds": seconds,
            }));
            row.extend([format!("{error:.1e}"), steps.to_string(), figure(1e3 * seconds)]);
        }
        rows.push(row);
    }
    let headings = ["tolerance", "explicit: error", "steps", "ms", "implicit: error", "steps", "ms"];
    report.table("The largest error of the angles at t = 0.03, against the published solution:", &headings, rows);
    Ok(report)
}
