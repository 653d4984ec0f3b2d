//! `whole`: whole runs of linkages, chains, contact and an ensemble, beside MuJoCo, Exudyn and CasADi.

use serde::{Deserialize, Serialize};

use crate::report::{Report, figure};
use crate::{Options, Result, jack, json_from};

const CASES: [&str; 8] =
    ["fourbars1", "fourbars10", "fourbars40", "andrews", "pendulum20", "chain_drop", "quadruped", "ensemble"];

/// One tool's run of one case, with the keys of `whole_runs.py`.
#[derive(Serialize, Deserialize)]
pub(crate) struct WholeRun {
    case: String,
    pub(crate) tool: String,
    pub(crate) cpu: f64,
    /// The part of our time that went on integrating.
    integrate: Option<f64>,
    /// The tolerance, or the number of steps.
    setting: f64,
    error: Option<f64>,
    pub(crate) depth: Option<f64>,
    pub(crate) speed: Option<f64>,
    failure: Option<String>,
}

/// The script runs every tool, so that they have the same start. Ours comes first. None if no peers are wanted.
pub(crate) fn runs(options: &Options, case: &str, flags: &[&str]) -> Result<Option<Vec<WholeRun>>> {
    let Some(mut script) = options.peer_script("whole_runs.py")? else { return Ok(None) };
    eprintln!("timing {case}");
    let runs: Vec<WholeRun> =
        json_from(script.args(flags).args(["--json", "--binary", &jack::build()?, "--case", case]))?;
    match runs.first().and_then(|ours| ours.failure.as_ref()) {
        Some(failure) => Err(format!("{case}: {failure}").into()),
        None => Ok(Some(runs.into_iter().filter(|run| run.failure.is_none()).collect())),
    }
}

pub(crate) fn run(options: &Options) -> Result<Report> {
    let (mut report, mut rows) = (Report::default(), Vec::new());
    for case in options.chosen(CASES.to_vec(), |case| [case, case.trim_end_matches(char::is_numeric)])? {
        let Some(runs) = runs(options, case, &[])? else { return Ok(Report::needs_peers()) };
        for run in &runs {
            let small = |value: Option<f64>| value.map_or("–".into(), |value| format!("{value:.1e}"));
            let times =
                [Some(1e3 * run.cpu), run.integrate.map(|it| 1e3 * it), Some(run.cpu / runs[0].cpu)].map(figure);
            let setting = if run.setting < 1.0 { format!("{:e}", run.setting) } else { run.setting.to_string() };
            let cells = [case.into(), run.tool.clone(), setting, small(run.error), small(run.depth)];
            rows.push(cells.into_iter().chain(times).collect());
            report.results.push(serde_json::to_value(run)?);
        }
    }
    let headings =
        ["case", "tool", "tolerance or steps", "error", "deepest overlap", "ms", "of which integrating", "over ours"];
    report.table("Our whole process, and a peer's steps alone, in CPU time:", &headings, rows);
    Ok(report)
}
