//! `page`: how soon the live page follows a slider, and how large reports are.

use std::process::Command;

use serde_json::{Value, json};

use crate::report::{Report, figure};
use crate::{Options, Result, jack, json_from, root};

pub(crate) fn run(options: &Options) -> Result<Report> {
    let (binary, mut report) = (jack::build()?, Report::default());
    let (out, mut rows) = (options.build_dir.join("page"), Vec::new());
    for sample in ["0.01", "1e-5"] {
        let mut command = Command::new(&binary);
        command.arg("run").arg(root().join("models/jack_in_box.yaml")).arg("--out").arg(&out);
        let summary: Value = json_from(command.args(["--sample", sample, "--html", "--no-plots", "--json"]))?;
        let bytes = out.join("report.html").metadata()?.len();
        report.results.push(json!({"case": "report", "rows": summary["rows"], "bytes": bytes}));
        rows.push(vec![summary["rows"].to_string(), figure(bytes as f64 / 1e6)]);
    }
    std::fs::remove_dir_all(out)?;
    report.table("The jack's `report.html`:", &["rows", "MB"], rows);

    let web = root().join("crates/report/web");
    if !web.join("node_modules").is_dir() {
        report.text += "The slider is skipped: it needs Chromium, and `npm ci` in crates/report/web.\n";
        return Ok(report);
    }
    let moves: Vec<[f64; 2]> = json_from(Command::new("node").arg(web.join("bench.js")).env("DALEMBERT", binary))?;
    let mut row = |(index, until): (usize, &str)| {
        let mut times = Vec::from_iter(moves.iter().map(|each| each[index]));
        times.sort_by(f64::total_cmp);
        let [median, slow] = [times.len() / 2, times.len() * 19 / 20].map(|place| times[place]);
        report.results.push(json!({"case": until, "median_ms": median, "percentile_95_ms": slow}));
        vec![until.into(), figure(median), figure(slow)]
    };
    let rows = [(0, "the new curve is drawn"), (1, "the frame with it and the scene is done")].map(&mut row);
    report.table("From a move of the jack's slider, in ms:", &["until", "median", "95th percentile"], rows);
    Ok(report)
}
