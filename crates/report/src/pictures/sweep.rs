//! A sweep's pictures: lines over one axis, heat maps over two, and histograms of random runs.

use dalembert_pictures::{Chart, Grid, HeatMap, Histogram, Panel, Picture, Series};
use dalembert_runtime::analysis::{Axis, Sweep, SweepRow, Values, unknown_name};
use dalembert_system::{Description, Diagnostic, Role};

use super::notation::{title, typeset, with_unit};
use crate::readable;

/// A finer grid is thinned to this many values along a line, or a side of a map, so that memory stays bounded.
const MOST_VALUES: [usize; 2] = [4000, 320];
/// Of more random runs than this, a histogram counts only the first draws.
const MOST_COUNTED: usize = 200_000;
/// Unless columns are asked for, this many outputs or coordinates are drawn.
const MOST_SUBJECTS: usize = 4;

/// An axis along which the values differ, as drawn.
struct Side {
    axis: usize,
    stride: usize,
    grid: Grid,
    /// Whether it counts the cases, which differ in several values.
    is_numbered: bool,
}

/// One column of the results, over the thinned grid; or of each random run that is counted.
struct Layer {
    result: usize,
    values: Vec<f64>,
}

/// Gathers what the pictures of a sweep show, in bounded memory.
pub struct SweepPictures<'a> {
    description: &'a Description,
    sweep: &'a Sweep,
    sides: Vec<Side>,
    /// For histograms, a random axis and how many of its draws are counted.
    draws: Option<(usize, usize)>,
    /// Each is a panel of a chart.
    groups: Vec<Vec<Layer>>,
    /// Why there is no picture, though one is wanted.
    pub warning: Option<Diagnostic>,
}

impl<'a> SweepPictures<'a> {
    /// For the results that are `asked` for, or else the usual ones. Unless they are `drawn`, only the names are checked.
    pub fn new(
        description: &'a Description,
        sweep: &'a Sweep,
        asked: &[String],
        drawn: bool,
    ) -> Result<Self, Diagnostic> {
        let find = |name: &String| {
            let found = sweep.results.iter().position(|result| result == name);
            found.map(|result| vec![result]).ok_or_else(|| unknown_name(name, "a result of the sweep", &sweep.results))
        };
        let mut groups = asked.iter().map(find).collect::<Result<Vec<_>, _>>()?;
        if asked.is_empty() {
            groups = usual_groups(description, sweep);
        }
        let axes = sweep.axes();
        let mut varied: Vec<usize> = (0..axes.len()).filter(|&i| axes[i].varies()).collect();
        // The cases come first, and are one side however many names they have.
        varied.dedup_by(|a, b| is_of_cases(&axes[*a]) && is_of_cases(&axes[*b]));
        let layers = |cells: usize| {
            let layer = |&result: &usize| Layer { result, values: vec![f64::NAN; cells] };
            groups.iter().map(|group| group.iter().map(layer).collect()).collect()
        };
        let mut pictures =
            Self { description, sweep, sides: Vec::new(), draws: None, groups: Vec::new(), warning: None };
        if drawn && let Some(random) = axes.iter().position(is_random) {
            let runs_a_draw = sweep.runs().len() / axes[random].count();
            (pictures.draws, pictures.groups) = (Some((random, (MOST_COUNTED / runs_a_draw).max(1))), layers(0));
        } else if drawn && varied.len() > 1 && varied.iter().any(|&i| is_of_cases(&axes[i])) {
            let warning = Diagnostic::warning("a sweep over both cases and a grid has no picture");
            pictures.warning = Some(warning.remedy("give only one of them, or add --no-plots"));
        } else if drawn && varied.len() > 2 {
            let warning = Diagnostic::warning(format!("a sweep over {} values has no picture", varied.len()));
            pictures.warning = Some(warning.remedy("vary one or two, or add --no-plots"));
        } else if drawn && varied.len() == 2 && varied.iter().any(|&i| matches!(axes[i].values, Values::Listed(_))) {
            let warning = Diagnostic::warning("a map has even cells, so a sweep over listed values has none");
            pictures.warning = Some(warning.remedy("give both as FROM:TO:COUNT, or add --no-plots"));
        } else if drawn && !varied.is_empty() {
            pictures.sides = varied.iter().map(|&axis| pictures.side(axis, MOST_VALUES[varied.len() - 1])).collect();
            pictures.groups = layers(pictures.sides.iter().map(|side| side.grid.count).product());
        }
        Ok(pictures)
    }

    fn side(&self, index: usize, most: usize) -> Side {
        let axis = &self.sweep.axes()[index];
        let stride = axis.count().div_ceil(most);
        let count = axis.count().div_ceil(stride);
        let is_numbered = self.sweep.axes().iter().filter(|axis| is_of_cases(axis) && axis.varies()).count() > 1;
        let label = match self.description.column(&axis.name) {
            _ if is_numbered => "case".into(),
            Some(column) => format!("initial {}", self.with_unit(typeset(&axis.name), Some(column))),
            None => typeset(&axis.name),
        };
        Side {
            axis: index,
            stride,
            is_numbered,
            grid: Grid { label, from: axis.value(0), to: axis.value((count - 1) * stride), count },
        }
    }

    /// Takes in a row.
    pub fn add(&mut self, row: &SweepRow) {
        let (Ok(results), position) = (&row.results, self.sweep.position(row.index)) else { return };
        if let Some((axis, counted)) = self.draws {
            if position[axis] < counted {
                self.groups.iter_mut().flatten().for_each(|layer| layer.values.push(results[layer.result]));
            }
        } else if self.sides.iter().all(|side| position[side.axis] % side.stride == 0) {
            let cell =
                self.sides.iter().fold(0, |cell, side| cell * side.grid.count + position[side.axis] / side.stride);
            self.groups.iter_mut().flatten().for_each(|layer| layer.values[cell] = results[layer.result]);
        }
    }

    /// Each picture with its file's name. The first is `sweep.png`.
    pub fn draw(&self) -> Vec<(String, Picture)> {
        let pictures: Vec<Picture> = match &self.sides[..] {
            _ if !self.groups.iter().flatten().flat_map(|layer| &layer.values).any(|value| value.is_finite()) => vec![],
            _ if self.draws.is_some() => {
                self.groups.iter().flatten().map(|layer| self.histogram(layer).draw()).collect()
            }
            [side] => vec![self.chart(side).draw()],
            [x, y] => self.groups.iter().flatten().map(|layer| self.map(x, y, layer).draw()).collect(),
            _ => Vec::new(),
        };
        let name = |index: usize| if index == 0 { "sweep.png".into() } else { format!("sweep-{}.png", index + 1) };
        pictures.into_iter().enumerate().map(|(index, picture)| (name(index), picture)).collect()
    }

    fn chart(&self, side: &Side) -> Chart {
        let axis = &self.sweep.axes()[side.axis];
        let place = |index: usize| if side.is_numbered { (index + 1) as f64 } else { axis.value(index) };
        let panel = |group: &Vec<Layer>| {
            let mut series = Vec::new();
            for (colour, layer) in group.iter().enumerate() {
                let points = layer.values.iter().enumerate().map(|(i, &y)| [place(i * side.stride), y]);
                // Listed values may come in any order.
                let mut points = Vec::from_iter(points);
                points.sort_by(|a, b| a[0].total_cmp(&b[0]));
                let label = if group.len() > 1 { self.name(layer) } else { String::new() };
                if side.is_numbered {
                    // Nothing lies between one case and the next.
                    series.push(Series::points(label, points).colour(colour));
                    continue;
                }
                series.push(Series::line(label, points.clone()).colour(colour));
                // On a coarse grid, dots show where the runs are.
                series.extend((side.grid.count <= 40).then(|| Series::points("", points).colour(colour)));
            }
            let subject = self.subject(&group[0]);
            let name = match subject {
                Some(column) if group.len() > 1 => title(&self.description.columns[column]),
                _ => self.name(&group[0]),
            };
            Panel { y_label: self.with_unit(name, subject), series, ..Panel::default() }
        };
        Chart {
            title: format!(
                "{}: sweep of {}",
                self.description.name,
                if side.is_numbered { "cases" } else { &axis.name }
            ),
            x_label: side.grid.label.clone(),
            panels: self.groups.iter().map(panel).collect(),
            ..Chart::default()
        }
    }

    fn map(&self, x: &Side, y: &Side, layer: &Layer) -> HeatMap {
        let missing = if layer.values.iter().all(|value| value.is_finite()) { "" } else { " (grey: no result)" };
        HeatMap {
            title: format!("{}: {}{missing}", self.description.name, self.name(layer)),
            x: x.grid.clone(),
            y: y.grid.clone(),
            value_label: self.with_unit(self.name(layer), self.subject(layer)),
            values: layer.values.clone(),
        }
    }

    fn histogram(&self, layer: &Layer) -> Histogram {
        let (values, count) = (&layer.values, layer.values.len() as f64);
        let mean: f64 = values.iter().map(|value| value / count).sum();
        let deviation =
            values.iter().fold(0.0, |sum: f64, value| sum.hypot(value - mean)) / (count - 1.0).max(1.0).sqrt();
        // The sum's own rounding is no spread.
        let deviation = if values.iter().all(|&value| value == values[0]) { 0.0 } else { deviation };
        let is_pooled = self.sweep.axes().iter().any(|axis| !is_random(axis) && axis.varies());
        let runs = if self.sweep.is_of_rests() { "rest poses" } else { "runs" };
        Histogram {
            title: format!(
                "{}: mean {}, deviation {} (n = {count}{})",
                self.description.name,
                readable(mean, 4),
                readable(deviation, 3),
                if is_pooled { ", over the whole grid" } else { "" }
            ),
            x_label: self.with_unit(self.name(layer), self.subject(layer)),
            y_label: runs.into(),
            values: values.clone(),
        }
    }

    fn name(&self, layer: &Layer) -> String {
        let heading = &self.sweep.results[layer.result];
        let Some(subject) = self.subject(layer) else { return heading.clone() };
        let title = title(&self.description.columns[subject]);
        match heading.split_once('(') {
            Some((measure, _)) if subject != layer.result => format!("{measure}({title})"),
            _ if self.sweep.is_of_rests() => format!("{title} at rest"),
            _ => format!("final {title}"),
        }
    }

    /// The model's column that a layer tells of.
    fn subject(&self, layer: &Layer) -> Option<usize> {
        self.sweep.subject(layer.result)
    }

    fn with_unit(&self, name: String, column: Option<usize>) -> String {
        with_unit(&name, column.map_or("", |column| &self.description.columns[column].unit))
    }
}

fn is_random(axis: &Axis) -> bool {
    matches!(axis.values, Values::Drawn { .. })
}

fn is_of_cases(axis: &Axis) -> bool {
    matches!(axis.values, Values::Cases(_))
}

/// All that is known of each output; or, with none, the final coordinates.
fn usual_groups(description: &Description, sweep: &Sweep) -> Vec<Vec<usize>> {
    let with_role =
        |role| (0..description.columns.len()).filter(move |&column| description.columns[column].role == role);
    let role = if with_role(Role::Output).next().is_some() { Role::Output } else { Role::Position };
    let group = |column| (0..sweep.results.len()).filter(|&result| sweep.subject(result) == Some(column)).collect();
    with_role(role).take(MOST_SUBJECTS).map(group).collect()
}
