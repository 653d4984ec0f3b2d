//! `c`: the time for the accelerations of a chain in our C and in CasADi's, under one compiler and the same flags.

use serde::{Deserialize, Serialize};

use crate::chains::CASES;
use crate::report::{Report, figure};
use crate::{Options, Result, root};

/// The largest difference allowed, relative to a state's largest acceleration.
const TOLERANCE: f64 = 1e-8;

#[derive(Serialize, Deserialize)]
struct Measurement {
    case: String,
    flags: String,
    ours_ns: f64,
    /// By the quicker of its routes.
    casadi_ns: f64,
    rel_error: f64,
}

pub(crate) fn run(options: &Options) -> Result<Report> {
    let mut report = Report::default();
    let Some(peers) = options.peer_script("peer_bench.py")? else { return Ok(Report::needs_peers()) };
    let (folder, mut measurements) = (options.build_dir.join("c"), Vec::<Measurement>::new());
    std::fs::create_dir_all(&folder)?;
    let cases = Vec::from(CASES.map(|chain| (chain.name(), chain)));
    for (name, chain) in options.chosen(cases, |case| [&case.0, &case.0])? {
        eprintln!("timing {name}");
        let file = folder.join(format!("{name}.c"));
        std::fs::write(&file, dalembert::Model::parse(&name, &chain.yaml())?.c("cargo xtask bench")?)?;
        let mut script = options.python()?;
        script.arg(root().join("bench/python/c_code.py")).args(peers.get_args()).args([&folder, &file]);
        measurements.extend(crate::json_from::<Vec<Measurement>>(&mut script)?);
    }
    if let Some(wrong) = measurements.iter().find(|it| it.rel_error > TOLERANCE) {
        return Err(format!("CasADi disagrees on {}: the relative error is {:e}", wrong.case, wrong.rel_error).into());
    }
    let rows = measurements.iter().map(|it| {
        let figures = [it.ours_ns, it.casadi_ns, it.casadi_ns / it.ours_ns].map(figure);
        [it.case.clone(), it.flags.clone()].into_iter().chain(figures).collect()
    });
    report.table(
        "Nanoseconds for the accelerations of one state:",
        &["case", "flags", "ours", "CasADi", "ratio"],
        rows,
    );
    report.results = measurements.iter().map(serde_json::to_value).collect::<serde_json::Result<_>>()?;
    Ok(report)
}
