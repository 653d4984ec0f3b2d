//! The pictures of gradients, orbits, branches, Lyapunov exponents and optimisations.

use std::f64::consts::TAU;

use dalembert_pictures::{Chart, Panel, Picture, Series};
use dalembert_system::Description;

pub use super::notation::label;
use super::notation::typeset;

/// No picture has more panels of columns than this.
const MOST_PANELS: usize = 4;

fn panel(y_label: impl Into<String>, series: Vec<Series>) -> Panel {
    Panel { y_label: y_label.into(), series, ..Panel::default() }
}

fn chart(title: impl Into<String>, x_label: &str, panels: Vec<Panel>) -> Chart {
    Chart { title: title.into(), x_label: x_label.into(), panels, ..Chart::default() }
}

/// For each measure, a line for each name: what the measure would gain, to first order, as that changes by up to a tenth.
/// Each name comes with its value.
pub fn gradient(model: &str, measures: &[String], names: &[(&str, f64)], slopes: &[Vec<f64>]) -> Picture {
    let line = |(&(name, value), slope): (&(&str, f64), &f64)| {
        let label = if value == 0.0 { format!("{} (of 1)", typeset(name)) } else { typeset(name) };
        let gain = 0.1 * slope * if value == 0.0 { 1.0 } else { value.abs() };
        Series::line(label, vec![[-10.0, -gain], [10.0, gain]])
    };
    let panels = measures.iter().zip(slopes).take(MOST_PANELS);
    let panels = panels
        .map(|(measure, slopes)| panel(format!("change in {measure}"), names.iter().zip(slopes).map(line).collect()));
    chart(format!("{model}: sensitivities"), "change, as a percentage of its size", panels.collect()).draw()
}

/// The multipliers, and the unit circle.
pub fn multipliers(model: &str, multipliers: &[[f64; 2]], is_stable: bool) -> Picture {
    let circle = (0..=200).map(|step| TAU * f64::from(step) / 200.0).map(|angle| [angle.cos(), angle.sin()]);
    let series =
        vec![Series::dashed("unit circle", circle.collect()), Series::points("multipliers", multipliers.to_vec())];
    let title = format!("{model}: the orbit is {}", if is_stable { "stable" } else { "unstable" });
    chart(title, "real part", vec![panel("imaginary part", series)]).draw_to_scale()
}

/// Each scalar coordinate that moves, against the time and against its rate. `samples` have every column.
pub fn orbit(description: &Description, samples: &[Vec<f64>]) -> Picture {
    let curve = |x: usize, y: usize| Vec::from_iter(samples.iter().map(|columns| [columns[x], columns[y]]));
    let moves = |column: &usize| {
        samples.iter().any(|columns| (columns[*column] - samples[0][*column]).abs() > 1e-9 * columns[*column].abs())
    };
    let (layout, mut charts) = (description.layout, Vec::new());
    let mut chosen =
        Vec::from_iter(layout.position_range().chain(layout.state_range()).filter(moves).take(MOST_PANELS));
    chosen.extend(chosen.is_empty().then_some(1));
    for column in chosen {
        let own = &description.columns[column];
        charts.push(chart("", "time (s)", vec![panel(label(own), vec![Series::line("", curve(0, column))])]));
        if let Some(rate) = description.column(&format!("der({})", own.name)) {
            let whole = curve(column, rate);
            let series =
                vec![Series::points("start", whole[..1].to_vec()).colour(1), Series::line("", whole).colour(0)];
            charts.push(chart("", &label(own), vec![panel(label(&description.columns[rate]), series)]));
        }
    }
    Chart::draw_sheet(&format!("{}: one period of the orbit", description.name), &charts, 2)
}

/// One point of a bifurcation diagram.
pub struct Station<'a> {
    /// Which branch it is on.
    pub branch: usize,
    /// The parameter.
    pub value: f64,
    /// A height for each panel.
    pub heights: Vec<f64>,
    /// Whether the solution is stable.
    pub is_stable: bool,
    /// Its kind, if it is a bifurcation.
    pub bifurcation: Option<&'a str>,
}

/// Stable stretches are solid, and unstable ones dashed. The stations are in order along each branch.
pub fn branches(title: &str, parameter: &str, labels: &[String], stations: &[Station]) -> Picture {
    let panels = labels.iter().enumerate().map(|(index, label)| {
        let at = |station: &Station| [station.value, station.heights[index]];
        let mut lines = [Vec::new(), Vec::new()];
        for (place, pair) in stations.windows(2).enumerate().filter(|(_, pair)| pair[0].branch == pair[1].branch) {
            // At a bifurcation, and where a branch leaves another, the stability is undecided.
            let is_undecided =
                pair[0].bifurcation.is_some() || (place > 0 && stations[place - 1].branch != pair[0].branch);
            let line: &mut Vec<[f64; 2]> = &mut lines[usize::from(pair[usize::from(is_undecided)].is_stable)];
            if line.last() != Some(&at(&pair[0])) {
                line.extend([[f64::NAN; 2], at(&pair[0])]);
            }
            line.push(at(&pair[1]));
        }
        let [unstable, stable] = lines;
        let mut series = vec![Series::line("stable", stable).colour(0), Series::dashed("unstable", unstable).colour(1)];
        for (station, kind) in
            stations.iter().filter_map(|station| Some((station, station.bifurcation?.replace('_', " "))))
        {
            match series.iter().position(|series| series.label == kind) {
                Some(known) => series[known].points.push(at(station)),
                None => series.push(Series::points(kind, vec![at(station)]).colour(series.len())),
            }
        }
        series.retain(|series| !series.points.is_empty());
        panel(label, series)
    });
    chart(title, &typeset(parameter), panels.collect()).draw()
}

/// The estimate of each exponent, as the run goes on. The first tenth would dwarf the rest, and is left out.
pub fn lyapunov(model: &str, history: &[(f64, Vec<f64>)]) -> Picture {
    let (shown, count) = (&history[history.len() / 10..], history.last().map_or(0, |last| last.1.len()));
    let line = |rank: usize| {
        Series::line(format!("exponent {}", rank + 1), shown.iter().map(|(t, all)| [*t, all[rank]]).collect())
    };
    chart(
        format!("{model}: Lyapunov exponents"),
        "time (s)",
        vec![panel("estimate (1/s)", (0..count).map(line).collect())],
    )
    .draw()
}

/// The objective at each iteration, and the most that a constraint is missed by.
pub fn progress(model: &str, objective: &str, history: &[[f64; 2]]) -> Picture {
    let line = |height: &dyn Fn(&[f64; 2]) -> f64| {
        vec![Series::line("", history.iter().zip(0..).map(|(it, n)| [f64::from(n), height(it)]).collect())]
    };
    let mut panels = vec![panel(objective, line(&|it| it[0]))];
    if history.iter().any(|it| it[1] > 0.0) {
        panels.push(panel("log10 of the worst miss", line(&|it| it[1].max(1e-16).log10())));
    }
    chart(format!("{model}: progress of the optimisation"), "iteration", panels).draw()
}

/// Each has a label, and its course in time with the first values and with the best.
pub fn optimum(model: &str, courses: Vec<(String, [Vec<[f64; 2]>; 2])>) -> Picture {
    let panels = courses.into_iter().take(MOST_PANELS + 2).map(|(label, [first, best])| {
        panel(label, vec![Series::dashed("at first", first).colour(1), Series::line("optimised", best).colour(0)])
    });
    chart(format!("{model}: the optimised run"), "time (s)", panels.collect()).draw()
}
