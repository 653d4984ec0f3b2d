//! `piles`: `method: stepping`, beside MuJoCo, on ten times the balls, and on towers.

use cpu_time::ThreadTime;
use dalembert::Model;
use serde_json::json;

use crate::report::{Report, figure};
use crate::whole::{self, WholeRun};
use crate::{Options, Result, crowds};

/// The models of `whole_runs.py`.
const BESIDE_PEER: [&str; 2] = ["pile12", "pile48"];

struct Case {
    kind: &'static str,
    name: String,
    text: String,
    duration: f64,
    /// A final value that is known.
    known: Option<(String, f64)>,
}

fn cases() -> Vec<Case> {
    let case = |kind, name: &str, text, duration, known| Case { kind, name: name.into(), text, duration, known };
    let top = |count: usize| Some((format!("y{}", count - 1), 0.1 * count as f64 - 0.05));
    let mut cases = Vec::from_iter(BESIDE_PEER.map(|name| case("peer", name, String::new(), 2.0, None)));
    cases.extend([
        case("balls", "balls100", crowds::pile(5, 4), 2.0, None),
        case("balls", "balls1000", crowds::pile(10, 10), 2.0, None),
        case("tower", "tower2d", crowds::tower(20, false, 1.0), 100.0, top(20)),
        case("tower", "tower3d", crowds::tower(20, true, 1.0), 100.0, top(20)),
        case("heavy", "heavy1e3", crowds::tower(3, true, 1e3), 2.0, top(3)),
        case("heavy", "heavy1e6", crowds::tower(3, true, 1e6), 2.0, top(3)),
    ]);
    cases
}

pub(crate) fn run(options: &Options) -> Result<Report> {
    let (mut report, mut rows, mut balls) = (Report::default(), Vec::new(), Vec::new());
    let (shared, own): (Vec<_>, Vec<_>) =
        options.chosen(cases(), |case| [&case.name, case.kind])?.into_iter().partition(|case| case.kind == "peer");
    beside_peer(options, &shared, &mut report)?;
    for Case { kind, name, text, duration, known } in own {
        let started = ThreadTime::now();
        let text = text + &format!("simulation: {{method: stepping, step: 2e-3, duration: {duration}}}\n");
        let mut simulation = Model::parse(&name, &text)?.start(&dalembert::Options::new())?;
        simulation.advance_to(duration)?;
        let (seconds, audit) = (started.elapsed().as_secs_f64(), simulation.audit());
        if let Some((column, known)) = known
            && (simulation.get(&column)? - known).abs() > 1e-3
        {
            return Err(format!("{name}: `{column}` ends at {}, not at {known}", simulation.get(&column)?).into());
        }
        balls.extend((kind == "balls").then_some(seconds));
        report.results.push(json!({"case": name, "peer": "jit", "seconds": seconds, "min_gap": audit.min_gap}));
        let gap = format!("{:.1e}", audit.min_gap.unwrap_or(f64::NAN));
        rows.push(vec![name, audit.steps.to_string(), gap, simulation.warnings().len().to_string(), figure(seconds)]);
    }
    report.table("From the text of the model, in CPU time:", &["case", "steps", "least gap", "warnings", "s"], rows);
    if let [few, many] = balls[..] {
        report.text += &format!("Ten times the balls cost {} times as much; the target is 15.\n", figure(many / few));
    }
    Ok(report)
}

fn beside_peer(options: &Options, cases: &[Case], report: &mut Report) -> Result<()> {
    let mut rows = Vec::new();
    for case in cases {
        let Some(runs) = whole::runs(options, &case.name, &["--stepping"])? else { return Ok(()) };
        let ours = runs[0].cpu;
        for WholeRun { tool, cpu, depth, speed, .. } in runs.iter().filter(|run| run.speed.is_some()) {
            report
                .results
                .push(json!({"case": case.name, "peer": tool, "seconds": cpu, "depth": depth, "speed": speed}));
            let [depth, speed] = [depth, speed].map(|it| it.map_or("–".into(), |it| format!("{it:.1e}")));
            rows.push(vec![case.name.clone(), tool.clone(), figure(*cpu), figure(cpu / ours), depth, speed]);
        }
    }
    let headings = ["case", "tool", "s", "over ours", "deepest overlap", "final speed"];
    report.table("Our whole process, and a peer's steps alone, in CPU time:", &headings, rows);
    Ok(())
}
