//! `fit.png`: the data against the model, and what is left over.

use dalembert_pictures::{Chart, Panel, Picture, Series};
use dalembert_runtime::analysis::Fit;
use dalembert_runtime::{Simulation, Stop, readable};
use dalembert_system::Description;

use super::notation::{label, with_unit};

const MOST_COLUMNS: usize = 6;
/// With more columns than this, the residuals get no panels.
const MOST_WITH_RESIDUALS: usize = 3;
const MOST_DOTS: usize = 1500;
const CURVE_POINTS: u32 = 3000;

/// `best` is the start with the fitted values, if it can be made.
pub fn fit_picture(description: &Description, fit: &Fit, best: Option<Simulation>) -> Picture {
    let mut columns: Vec<usize> = fit.compared.iter().map(|(cell, _)| cell.column).collect();
    columns.sort_unstable();
    columns.dedup();
    columns.truncate(MOST_COLUMNS);
    let mut panels = Vec::new();
    for (&column, curve) in columns.iter().zip(curves(fit, best, &columns)) {
        let own = || fit.compared.iter().filter(|(cell, _)| cell.column == column);
        let shown = || own().step_by(own().count().div_ceil(MOST_DOTS));
        let column = &description.columns[column];
        let measured = Series::points("measured", shown().map(|(cell, _)| [cell.t, cell.value]).collect());
        let series = vec![measured, Series::line("model", curve)];
        panels.push(Panel { y_label: label(column), series, ..Panel::default() });
        if columns.len() <= MOST_WITH_RESIDUALS {
            let series = vec![Series::points("", shown().map(|(cell, model)| [cell.t, cell.value - model]).collect())];
            panels.push(Panel { y_label: with_unit("measured − model", &column.unit), series, ..Panel::default() });
        }
    }
    let title = format!("{}: fit, rms {}", description.name, readable(fit.rms, 3));
    Chart { title, x_label: "time (s)".into(), panels, ..Chart::default() }.draw()
}

/// The fitted model between the measurements too, as far as it runs.
fn curves(fit: &Fit, best: Option<Simulation>, columns: &[usize]) -> Vec<Vec<[f64; 2]>> {
    let mut curves = vec![Vec::new(); columns.len()];
    let end = fit.compared.last().map_or(0.0, |(cell, _)| cell.t);
    let Some(mut simulation) = best else { return curves };
    for point in 0..=CURVE_POINTS {
        let stop = simulation.advance(end * f64::from(point) / f64::from(CURVE_POINTS), &mut ());
        let Ok(values) = simulation.columns() else { break };
        curves.iter_mut().zip(columns).for_each(|(curve, &column)| curve.push([simulation.time(), values[column]]));
        if !matches!(stop, Ok(Stop::Reached)) {
            break;
        }
    }
    curves
}
