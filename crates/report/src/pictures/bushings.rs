//! Each bushing's curves, with the part of them that the run used.

use dalembert_pictures::{Chart, Highlight, Panel, Series};
use dalembert_runtime::{BushingUse, CurveUse};
use dalembert_system::Description;

/// For each bushing, its charts in rows: the force along an axis, then the torque about it.
pub(super) fn charts<'a>(
    description: &Description,
    used: &BushingUse<'a>,
) -> impl Iterator<Item = (&'a str, Vec<Chart>)> {
    used.bushings().iter().filter(|bushing| !bushing.1.is_empty()).map(|(name, curves)| {
        let mut curves = curves.clone();
        curves.sort_by_key(|it| (it.curve.axis.chars().last(), it.turns()));
        (*name, curves.iter().map(|curve| chart(description, curve)).collect())
    })
}

fn chart(
    description: &Description,
    it @ &CurveUse { curve, data: [low, high], used: [least, most] }: &CurveUse,
) -> Chart {
    let (table, beyond) = (&description.tables[curve.table], it.beyond());
    let (scale, x_label, y_label, what) = match it.turns() {
        true => (1f64.to_degrees(), "angle (deg)", "torque (N·m)", "about"),
        false => (1e3, "displacement (mm)", "force (N)", "along"),
    };
    let between = |from: f64, to: f64| {
        let arguments = (0..=300).map(move |step| from + (to - from) * f64::from(step) / 300.0);
        arguments.map(|x| [scale * x, table.evaluate(0, x, x)])
    };
    let mut series = vec![Series::line("data", between(low, high).collect())];
    if beyond.is_some() {
        let ends = [(low, least < low, least), (high, most > high, most)].into_iter();
        let ends = ends.filter(|end| end.1).flat_map(|(from, _, to)| between(from, to).chain([[f64::NAN; 2]]));
        series.push(Series::dashed("beyond", ends.collect()));
    }
    let highlight = Some(Highlight { label: "used".into(), range: [scale * least, scale * most] });
    let warning = if beyond.is_some() { ": the run went beyond the data" } else { "" };
    Chart {
        title: format!("{what} {}{warning}", curve.axis.trim_start_matches('r')),
        x_label: x_label.into(),
        panels: vec![Panel { y_label: y_label.into(), series, highlight }],
        marks: Vec::new(),
    }
}
