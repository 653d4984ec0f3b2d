//! `scaling`: what ten times the links cost.

use dalembert_system::Kernel;
use serde_json::json;

use crate::chains::{Chain, operations};
use crate::report::{Report, figure};
use crate::{Options, Result, startup};

pub(crate) fn run(options: &Options) -> Result<Report> {
    let (mut report, mut rows) = (Report::default(), Vec::new());
    for kind in [Chain::Pendulum, Chain::Spatial] {
        let mut figures = Vec::new();
        for chain in [kind(50), kind(500)] {
            let (derived, start) = (chain.derive()?, startup::measure(chain, options)?);
            let (ns_per_call, ops) = (chain.time_jit(&derived).0, operations(&derived, Kernel::Derivative));
            report.results.push(json!({
                "case": chain.name(), "peer": "jit", "ns_per_call": ns_per_call, "ops": ops,
                "derive_s": start.derive_s, "first_step_s": start.first_step_s, "peak_mb": start.peak_mb,
            }));
            let (derive_ms, first_step_ms) = (1e3 * start.derive_s, 1e3 * start.first_step_s);
            let row = [Some(ops as f64), Some(ns_per_call), Some(derive_ms), Some(first_step_ms), start.peak_mb];
            rows.push([chain.name()].into_iter().chain(row.map(figure)).collect());
            figures.push(row);
        }
        let ratios =
            figures[0].iter().zip(figures[1]).map(|(small, large)| figure(large.zip(*small).map(|(a, b)| a / b)));
        rows.push(["ratio".to_owned()].into_iter().chain(ratios).collect());
    }
    let headings = ["case", "operations", "ns a call", "ms to derive", "ms to the first step", "peak MB"];
    report.table("Long chains, by the JIT:", &headings, rows);
    Ok(report)
}
