//! `throws`: a thousand seeded random throws of each of three models, every one checked and timed.

use cpu_time::ThreadTime;
use dalembert::Model;
use serde_json::json;

use crate::report::{Report, figure};
use crate::{Options, Result, root, throwing};

const THROWS: u64 = 1000;

pub(crate) fn run(_: &Options) -> Result<Report> {
    let (mut report, mut rows) = (Report::default(), Vec::new());
    for game in [throwing::ELASTIC_JACK, throwing::ROUGH_JACK, throwing::DIE] {
        let model = Model::load(root().join(format!("models/{}.yaml", game.model)))?;
        let (mut seconds, mut min_gap, mut energy_error, mut fallbacks) = (Vec::new(), 0_f64, 0_f64, 0);
        for seed in 0..THROWS {
            let started = ThreadTime::now();
            let throw = game.throw(&model, seed)?;
            seconds.push(started.elapsed().as_secs_f64());
            (min_gap, energy_error) = (min_gap.min(throw.min_gap), energy_error.max(throw.energy_error));
            fallbacks += u32::from(throw.fell_back);
        }
        seconds.sort_by(f64::total_cmp);
        let (median, worst) = (seconds[seconds.len() / 2], seconds[seconds.len() - 1]);
        report.results.push(json!({
            "case": game.model, "peer": "jit", "median_s": median, "worst_s": worst,
            "min_gap": min_gap, "energy_error": energy_error, "fallbacks": fallbacks,
        }));
        let audit = [format!("{min_gap:.1e}"), format!("{energy_error:.1e}"), fallbacks.to_string()];
        rows.push([game.model.into(), figure(1e3 * median), figure(1e3 * worst)].into_iter().chain(audit).collect());
    }
    let headings = ["model", "median ms", "worst ms", "least gap", "worst energy error", "needed time-stepping"];
    report.table(&format!("{THROWS} throws of each, all of which ended as they should:"), &headings, rows);
    Ok(report)
}
