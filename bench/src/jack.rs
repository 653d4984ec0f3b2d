//! `jack`: the jack in a box, from its file to its pictures, beside SymPy and SciPy.

use std::process::Command;
use std::time::Instant;

use dalembert::{Event, Model};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::report::{Report, figure};
use crate::timing::best_seconds;
use crate::{Options, Result, json_from, root};

/// The motion is chaotic, so only this many impacts are compared.
const COMPARED: usize = 5;

#[derive(Deserialize)]
struct Peer {
    derive_s: f64,
    integrate_s: f64,
    impacts: Vec<f64>,
}

pub(crate) fn run(options: &Options) -> Result<Report> {
    let path = root().join("models/jack_in_box.yaml");
    let model = Model::load(&path)?;
    let impacts = integrate(&model)?;
    let integrate_s = best_seconds(|| drop(integrate(&model)));
    // Functions are compiled at their first call, so deriving is what a first run takes beyond a later one.
    let derive_s = best_seconds(|| drop(Model::load(&path).map(|model| integrate(&model)))) - integrate_s;
    let ours = Peer { derive_s, integrate_s, impacts: impacts.iter().map(|impact| impact.t).collect() };
    let sympy = options.peer_script("jack_sympy.py")?.map(|mut script| json_from::<Peer>(&mut script)).transpose()?;

    let (mut report, mut rows) = (Report::default(), Vec::new());
    for (name, peer) in [("jit", &ours)].into_iter().chain(sympy.iter().map(|sympy| ("sympy", sympy))) {
        let Peer { derive_s, integrate_s, impacts } = peer;
        if !(0..COMPARED).all(|i| impacts.get(i).zip(ours.impacts.get(i)).is_some_and(|(a, b)| (a - b).abs() < 1e-5)) {
            return Err(format!("the first impacts differ: {impacts:?} and {:?}", ours.impacts).into());
        }
        report.results.push(json!({"case": "jack", "peer": name, "derive_s": derive_s, "integrate_s": integrate_s}));
        rows.push(vec![name.into(), figure(1e3 * derive_s), figure(1e3 * integrate_s), impacts.len().to_string()]);
    }
    let ratios = |peer: &Peer| {
        vec!["ratio".into(), figure(peer.derive_s / derive_s), figure(peer.integrate_s / integrate_s), "".into()]
    };
    rows.extend(sympy.as_ref().map(ratios));
    let caption = "10 s at tolerance 1e-9, with our 1,001 rows kept in memory, in CPU time:";
    report.table(caption, &["route", "ms to derive and compile", "ms to integrate", "impacts"], rows);
    time_commands(options, &mut report)?;
    Ok(report)
}

/// With its rows, in memory.
fn integrate(model: &Model) -> Result<Vec<Event>> {
    Ok(model.simulate(&dalembert::Options::new())?.events().to_vec())
}

/// The whole of `dalembert run`, by the clock on the wall.
fn time_commands(options: &Options, report: &mut Report) -> Result<()> {
    let (binary, mut rows) = (build()?, Vec::new());
    for (label, flags) in
        [("tables only", &["--no-plots"][..]), ("with pictures", &[]), ("with the animation too", &["--animate"])]
    {
        let mut command = Command::new(&binary);
        command.arg("run").arg(root().join("models/jack_in_box.yaml")).args(flags).arg("--json");
        command.arg("--out").arg(options.build_dir.join("jack"));
        let (mut wall_s, mut integrate_s) = (f64::INFINITY, f64::INFINITY);
        for _ in 0..5 {
            let started = Instant::now();
            let summary: Value = json_from(&mut command)?;
            wall_s = wall_s.min(started.elapsed().as_secs_f64());
            let seconds = summary["seconds"]["integrate"].as_f64().filter(|_| summary["status"] == "ok");
            integrate_s = integrate_s.min(seconds.ok_or_else(|| format!("the run failed: {}", summary["errors"]))?);
        }
        report.results.push(json!({"case": label, "peer": "command", "wall_s": wall_s, "integrate_s": integrate_s}));
        rows.push(vec![label.into(), figure(1e3 * wall_s), figure(1e3 * integrate_s)]);
    }
    report.table(
        "`dalembert run`, the best of five:",
        &["results", "ms in all", "ms to integrate, with 1,001 rows"],
        rows,
    );
    Ok(())
}

/// Builds the binary as it is installed, and gives its path.
pub(crate) fn build() -> Result<String> {
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    cargo.args(["build", "--release", "--package", "dalembert", "--message-format=json"]).current_dir(root());
    let built = cargo.output()?;
    let messages =
        serde_json::Deserializer::from_slice(&built.stdout).into_iter::<Value>().map_while(|message| message.ok());
    let executable = messages.filter_map(|message| message["executable"].as_str().map(String::from)).last();
    Ok(executable.ok_or_else(|| format!("dalembert did not build:\n{}", String::from_utf8_lossy(&built.stderr)))?)
}
