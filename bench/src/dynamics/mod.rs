//! `dynamics`: the time for the accelerations of a chain, by our routes and by the peers'.

mod compiled;
mod tables;

use dalembert_system::Kernel;
use serde::{Deserialize, Serialize};

use crate::chains::{CASES, Chain, operations};
use crate::report::Report;
use crate::{Options, Result, startup, timing};

const PEERS: [&str; 6] = ["pinocchio", "mujoco", "casadi-aba", "casadi-lagrange", "sympy-kane", "sympy-lagrange"];

/// SymPy takes minutes over longer chains, so they run only when it is named.
const SYMPY_LINKS: usize = 5;

/// The largest difference allowed, relative to a state's largest acceleration.
const TOLERANCE: f64 = 1e-8;

/// One route's figures for one case, with the keys of the peers' script.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Measurement {
    case: String,
    peer: String,
    status: String,
    ns_per_call: Option<f64>,
    ops: Option<usize>,
    derive_s: Option<f64>,
    compile_s: Option<f64>,
    /// Against the JIT.
    rel_error: Option<f64>,
    /// In all states for our routes; the peers tell only the first.
    #[serde(rename = "acceleration_at_state_0", skip_serializing)]
    accelerations: Option<Vec<f64>>,
}

pub(crate) fn run(options: &Options) -> Result<Report> {
    let names = CASES.map(Chain::name);
    if let Some(unknown) = options.case.iter().find(|case| !names.contains(case)) {
        return Err(format!("unknown case `{unknown}`: the cases are {}", names.join(", ")).into());
    }
    let mut cases = Vec::new();
    for chain in CASES.into_iter().filter(|chain| options.case.is_empty() || options.case.contains(&chain.name())) {
        eprintln!("timing {}", chain.name());
        let mut measurements = ours(chain, options)?;
        measurements.extend(peers(chain, options)?);
        compare(chain, &mut measurements)?;
        cases.push(measurements);
    }
    let mut report = tables::report(&cases);
    report.results = cases.iter().flatten().map(serde_json::to_value).collect::<serde_json::Result<_>>()?;
    Ok(report)
}

/// The JIT comes first.
fn ours(chain: Chain, options: &Options) -> Result<Vec<Measurement>> {
    let (derived, derive_s) = (chain.derive()?, startup::measure(chain, options)?.derive_s);
    let measurement = |peer: &str, (ns_per_call, accelerations), compile_s| Measurement {
        case: chain.name(),
        peer: peer.into(),
        status: "ok".into(),
        ns_per_call: Some(ns_per_call),
        ops: Some(operations(&derived, Kernel::Derivative)),
        derive_s: Some(derive_s),
        compile_s,
        rel_error: None,
        accelerations: Some(accelerations),
    };
    let mut measurements = vec![measurement("jit", chain.time_jit(&derived), None)];
    measurements.push(measurement("batch", time_batch(chain)?, None));
    for (peer, is_native) in [("generated", true), ("generated-default", false)] {
        let (timed, compile_s) = compiled::time(chain, &derived, is_native, options)?;
        measurements.push(measurement(peer, timed, Some(compile_s)));
    }
    Ok(measurements)
}

/// On one core, through the library, from rows to rows.
fn time_batch(chain: Chain) -> Result<(f64, Vec<f64>)> {
    const REPEATS: usize = 8;
    let mut batch = dalembert::Model::parse(&chain.name(), &chain.yaml())?.batch(&[])?.threads(1);
    let states = chain.states();
    let (cases, count) = (states.concat().repeat(REPEATS), states.len() * REPEATS);
    let (mut accelerations, mut result) = (vec![0.0; count * chain.links()], Ok(()));
    let seconds = timing::best_seconds(|| result = batch.accelerations(&cases, &mut accelerations));
    result?;
    Ok((1e9 * seconds / count as f64, accelerations.split_off((count - states.len()) * chain.links())))
}

fn peers(chain: Chain, options: &Options) -> Result<Vec<Measurement>> {
    #[derive(Deserialize)]
    struct Document {
        results: Vec<Measurement>,
    }
    let Some(mut script) = options.peer_script("peer_bench.py")? else { return Ok(Vec::new()) };
    script.args(["--json", "--case", &chain.name(), "--build-dir"]).arg(options.build_dir.join("peers")).arg("--peer");
    if options.peer.is_empty() {
        script.args(PEERS.iter().filter(|peer| !peer.starts_with("sympy") || chain.links() <= SYMPY_LINKS));
    }
    let Document { results } = crate::json_from(script.args(&options.peer))?;
    for result in results.iter().filter(|result| result.status != "ok") {
        eprintln!("warning: {} on {}: {}", result.peer, result.case, result.status);
    }
    Ok(results)
}

/// Fails if any route disagrees with the first.
fn compare(chain: Chain, measurements: &mut [Measurement]) -> Result<()> {
    let reference = measurements[0].accelerations.clone().unwrap_or_default();
    for Measurement { case, peer, status, accelerations, rel_error, .. } in measurements {
        let Some(accelerations) = accelerations else { continue };
        let states = accelerations.chunks(chain.links()).zip(reference.chunks(chain.links()));
        let errors = states.flat_map(|(found, expected)| {
            let scale = expected.iter().fold(0.0, |scale, value| value.abs().max(scale));
            found.iter().zip(expected).map(move |(found, expected)| ((found - expected) / scale).abs())
        });
        *rel_error = errors.max_by(f64::total_cmp);
        if !rel_error.is_some_and(|error| error <= TOLERANCE) || status == "disagrees" {
            return Err(format!("{peer} disagrees on {case}: the relative error is {rel_error:?}").into());
        }
    }
    Ok(())
}
