//! `cables`: what the falls of a hoist cost.

use std::fmt::Write;
use std::hint::black_box;

use dalembert_jit::Jit;
use dalembert_system::{Kernel, System};
use serde_json::json;

use crate::chains::operations;
use crate::report::{Report, figure};
use crate::timing::best_seconds;
use crate::{Options, Result};

/// How the block moves: its name, its coordinates, and its frame. One that tumbles makes every fall skew.
const BLOCKS: [(&str, &str, &str); 2] = [
    ("plane", "x: 0.1, y: -5, tilt: 0.01", "translate: [x, y], rotate: tilt"),
    ("skew", "x: 0.1, y: -5, z: 0.2, R: {orientation: {x: 0.1}}", "translate: [x, y, z], rotate: R"),
];

pub(crate) fn run(_: &Options) -> Result<Report> {
    let (mut report, mut rows) = (Report::default(), Vec::new());
    for (name, coordinates, block) in BLOCKS {
        for falls in [2, 4, 8, 16, 32, 64] {
            let (rates, ops, ns_per_call) = measure(&hoist(falls, coordinates, block))?;
            let case = format!("{name} {falls}");
            report.results.push(json!({
                "case": case, "peer": "jit", "falls": falls, "rates": rates, "ops": ops, "ns_per_call": ns_per_call,
            }));
            let figures = [ops as f64, ns_per_call, ns_per_call / falls as f64].map(figure);
            rows.push([case, rates.to_string()].into_iter().chain(figures).collect());
        }
    }
    let headings = ["falls", "rates", "operations", "ns a call", "ns a fall"];
    report.table("The accelerations of a block on one elastic, damped rope, by the JIT:", &headings, rows);
    Ok(report)
}

/// A rope from a fixed end, under and over sheaves in a row, to a drum.
fn hoist(falls: usize, coordinates: &str, block: &str) -> String {
    let (mut frames, mut path) = (String::new(), String::new());
    for i in 1..falls {
        let (parent, wrap) = if i % 2 == 1 { ("block", "ccw") } else { ("world", "cw") };
        let _ = write!(frames, "s{i}: {{parent: {parent}, translate: [0.2*{i}, 0]}}, ");
        let _ = write!(path, "{{pulley: s{i}, radius: 0.1, wrap: {wrap}}}, ");
    }
    format!(
        "coordinates: {{{coordinates}}}
gravity: [0, -9.81]
frames: {{block: {{{block}}}, {frames}drum: {{translate: [0.2*{falls}, 0], rotate: -t}}}}
bodies: {{block: {{mass: 1000, inertia: 500}}}}
cables:
  rope: {{path: [{{point: world}}, {path}{{winch: drum, radius: 0.1, wrap: cw}}], stiffness: 1e5, damping: 100}}"
    )
}

/// The number of rates, and the operations and nanoseconds of one evaluation at the start.
fn measure(text: &str) -> Result<(usize, usize, f64)> {
    let first = |errors: Vec<dalembert_system::Diagnostic>| errors[0].to_string();
    let model = dalembert_model::parse(text, "hoist.yaml", ".".as_ref()).map_err(first)?;
    let derived = dalembert_symbolic::derive(&model).map_err(first)?;
    let ops = operations(&derived, Kernel::Derivative);
    let system = System::new(derived.description, Box::new(Jit::new(derived.programs)));
    let (description, layout) = (&system.description, system.description.layout);

    let mut constants = vec![0.0; description.outputs(Kernel::Constants)];
    system.evaluate(Kernel::Constants, &[], &[], &mut constants);
    let positions = description.coordinates.iter().flat_map(|coordinate| &coordinate.initial);
    let mut inputs: Vec<f64> = [0.0].into_iter().chain(positions.map(|&slot| constants[slot])).collect();
    inputs.resize(layout.inputs(), 0.0);
    let mut memory = vec![0.0; layout.memory];
    system.evaluate(Kernel::FirstMemory, &inputs, &constants, &mut memory);
    inputs[layout.memory_range()].copy_from_slice(&memory);

    let mut outputs = vec![0.0; description.outputs(Kernel::Derivative)];
    let seconds = best_seconds(|| system.evaluate(Kernel::Derivative, black_box(&inputs), &constants, &mut outputs));
    Ok((layout.rates, ops, 1e9 * seconds))
}
