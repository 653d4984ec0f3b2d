//! How long a model takes from its file to its first step, in a fresh process.

use std::path::Path;
use std::process::Command;

use cpu_time::ProcessTime;
use dalembert_jit::Jit;
use dalembert_system::System;
use serde::{Deserialize, Serialize};

use crate::chains::{Chain, all_errors};
use crate::{Options, Result};

/// Times are CPU seconds.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Startup {
    /// Reading the file and deriving every kernel.
    pub(crate) derive_s: f64,
    /// That, then assembling the start, compiling, and a step.
    pub(crate) first_step_s: f64,
    /// The process's peak resident memory, where the system tells it.
    pub(crate) peak_mb: Option<f64>,
}

/// The least of each time in five processes.
pub(crate) fn measure(chain: Chain, options: &Options) -> Result<Startup> {
    let path = options.build_dir.join(format!("{}.yaml", chain.name()));
    std::fs::write(&path, chain.yaml())?;
    let once = || crate::json_from::<Startup>(Command::new(std::env::current_exe()?).arg("--startup").arg(&path));
    (1..5).try_fold(once()?, |best, _| {
        let next = once()?;
        Ok(Startup {
            derive_s: best.derive_s.min(next.derive_s),
            first_step_s: best.first_step_s.min(next.first_step_s),
            ..best
        })
    })
}

/// The fresh process's part.
pub(crate) fn print(path: &Path) -> Result<()> {
    let start = ProcessTime::now();
    // As `dalembert run` does. The library would also derive the mass matrix, in case it is asked for.
    let derived =
        dalembert_model::load(path).and_then(|model| dalembert_symbolic::derive(&model)).map_err(all_errors)?;
    let model =
        dalembert::Model::from_generated(System::new(derived.description, Box::new(Jit::new(derived.programs))));
    let derive_s = start.elapsed().as_secs_f64();
    model.start(&dalembert::Options::new())?.advance_to(1e-6)?;
    let first_step_s = start.elapsed().as_secs_f64();
    println!("{}", serde_json::to_string(&Startup { derive_s, first_step_s, peak_mb: peak_mb() })?);
    Ok(())
}

fn peak_mb() -> Option<f64> {
    memory_mb("VmHWM:")
}

/// One of the figures that Linux keeps of this process's memory.
pub(crate) fn memory_mb(key: &str) -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes: f64 = status.split_once(key)?.1.split_whitespace().next()?.parse().ok()?;
    Some(kibibytes * 1024.0 / 1e6)
}
