//! `sweep`: 10,000 runs of the double pendulum on one core and on two, and the memory that they take.

use std::ops::ControlFlow;
use std::time::Instant;

use dalembert::{Model, Sweep};
use serde_json::json;

use crate::report::{Report, figure};
use crate::{Options, Result, root};

const SIDE: usize = 100;
const RUNS: usize = SIDE * SIDE;
const ROUNDS: usize = 3;

#[derive(Clone, Copy)]
struct Measure {
    seconds: f64,
    /// Resident memory after a tenth of the runs, and after all.
    resident_mb: [Option<f64>; 2],
    /// Of the results' bits, in order.
    checksum: u64,
}

pub(crate) fn run(_: &Options) -> Result<Report> {
    let model = Model::load(root().join("models/double_pendulum.yaml"))?;
    // The two alternate, so that a busy spell of the machine falls on both.
    let mut best = [measure(&model, 1)?, measure(&model, 2)?];
    for (_, threads) in (1..ROUNDS).flat_map(|round| [(round, 1), (round, 2)]) {
        let (next, best) = (measure(&model, threads)?, &mut best[threads - 1]);
        best.seconds = best.seconds.min(next.seconds);
    }
    if best[0].checksum != best[1].checksum {
        return Err("the rows depend on the number of threads".into());
    }
    let (mut report, mut rows) = (Report::default(), Vec::new());
    for (threads, Measure { seconds, resident_mb: [early, late], .. }) in (1..).zip(best) {
        let speedup = best[0].seconds / seconds;
        report.results.push(json!({
            "case": "double_pendulum", "runs": RUNS, "threads": threads, "seconds": seconds, "speedup": speedup,
            "resident_mb_after_1000": early, "resident_mb_after_10000": late,
        }));
        rows.push(
            [threads.to_string()].into_iter().chain([Some(seconds), Some(speedup), early, late].map(figure)).collect(),
        );
    }
    let headings = ["threads", "seconds", "times one thread", "MB after 1,000 runs", "MB after 10,000"];
    report.table("A sweep of the double pendulum's two starting angles, by the clock on the wall:", &headings, rows);
    Ok(report)
}

fn measure(model: &Model, threads: usize) -> Result<Measure> {
    let grid = Sweep::new().vary("theta1", -3.0, 3.0, SIDE).vary("theta2", -3.0, 3.0, SIDE).threads(threads);
    let (started, mut resident, mut checksum) = (Instant::now(), [None; 2], Ok(0_u64));
    model.sweep(&dalembert::Options::new(), &grid, |run| {
        checksum = checksum.clone().and_then(|sum| Ok(sum.rotate_left(1) ^ run.get("rms(height)")?.to_bits()));
        if let Some(slot) = [RUNS / 10, RUNS].iter().position(|&count| count == run.index() + 1) {
            resident[slot] = resident_mb();
        }
        ControlFlow::Continue(())
    })?;
    let checksum = checksum.map_err(|error: dalembert::Error| error.to_string())?;
    Ok(Measure { seconds: started.elapsed().as_secs_f64(), resident_mb: resident, checksum })
}

fn resident_mb() -> Option<f64> {
    crate::startup::memory_mb("VmRSS:")
}
