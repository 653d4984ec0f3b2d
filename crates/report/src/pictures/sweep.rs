//! A sweep's pictures: lines over one axis, heat maps over two.

use dalembert_pictures::{Chart, Grid, HeatMap, Panel, Picture, Series};
use dalembert_runtime::analysis::{Sweep, SweepRow, Values, unknown_name};
use dalembert_system::{Description, Diagnostic, Role};

/// A finer grid is thinned to this many values along a line, or a side of a map, so that memory stays bounded.
const MOST_VALUES: [usize; 2] = [4000, 320];
/// Unless columns are asked for, this many outputs or coordinates are drawn.
const MOST_SUBJECTS: usize = 4;

/// An axis along which the values differ, as drawn.
struct Side {
    axis: usize,
    stride: usize,
    grid: Grid,
}

/// One column of the results, over the thinned grid.
struct Layer {
    result: usize,
    values: Vec<f64>,
}

/// Gathers what the pictures of a sweep show, in bounded memory.
pub struct SweepPictures<'a> {
    description: &'a Description,
    sweep: &'a Sweep,
    sides: Vec<Side>,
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
        let varied: Vec<usize> = (0..axes.len()).filter(|&i| axes[i].varies()).collect();
        let mut pictures = Self { description, sweep, sides: Vec::new(), groups: Vec::new(), warning: None };
        if drawn && varied.len() > 2 {
            let warning = Diagnostic::warning(format!("a sweep over {} values has no picture", varied.len()));
            pictures.warning = Some(warning.remedy("vary one or two, or add --no-plots"));
        } else if drawn && varied.len() == 2 && varied.iter().any(|&i| matches!(axes[i].values, Values::Listed(_))) {
            let warning = Diagnostic::warning("a map has even cells, so a sweep over listed values has none");
            pictures.warning = Some(warning.remedy("give both as FROM:TO:COUNT, or add --no-plots"));
        } else if drawn && !varied.is_empty() {
            pictures.sides = varied.iter().map(|&axis| pictures.side(axis, MOST_VALUES[varied.len() - 1])).collect();
            let cells = pictures.sides.iter().map(|side| side.grid.count).product();
            let layer = |result| Layer { result, values: vec![f64::NAN; cells] };
            pictures.groups = groups.into_iter().map(|group| group.into_iter().map(layer).collect()).collect();
        }
        Ok(pictures)
    }

    fn side(&self, index: usize, most: usize) -> Side {
        let axis = &self.sweep.axes()[index];
        let stride = axis.count().div_ceil(most);
        let count = axis.count().div_ceil(stride);
        let label = match self.description.column(&axis.name) {
            Some(column) => format!("initial {}", self.with_unit(axis.name.clone(), column)),
            None => axis.name.clone(),
        };
        Side {
            axis: index,
            stride,
            grid: Grid { label, from: axis.value(0), to: axis.value((count - 1) * stride), count },
        }
    }

    /// Takes in a row.
    pub fn add(&mut self, row: &SweepRow) {
        let (Ok(results), position) = (&row.results, self.sweep.position(row.index)) else { return };
        if self.sides.iter().all(|side| position[side.axis] % side.stride == 0) {
            let cell =
                self.sides.iter().fold(0, |cell, side| cell * side.grid.count + position[side.axis] / side.stride);
            self.groups.iter_mut().flatten().for_each(|layer| layer.values[cell] = results[layer.result]);
        }
    }

    /// Each picture with its file's name. The first is `sweep.png`.
    pub fn draw(&self) -> Vec<(String, Picture)> {
        let pictures: Vec<Picture> = match &self.sides[..] {
            _ if !self.groups.iter().flatten().flat_map(|layer| &layer.values).any(|value| value.is_finite()) => vec![],
            [side] => vec![self.chart(side).draw()],
            [x, y] => self.groups.iter().flatten().map(|layer| self.map(x, y, layer).draw()).collect(),
            _ => Vec::new(),
        };
        let name = |index: usize| if index == 0 { "sweep.png".into() } else { format!("sweep-{}.png", index + 1) };
        pictures.into_iter().enumerate().map(|(index, picture)| (name(index), picture)).collect()
    }

    fn chart(&self, side: &Side) -> Chart {
        let axis = &self.sweep.axes()[side.axis];
        let panel = |group: &Vec<Layer>| {
            let mut series = Vec::new();
            for (colour, layer) in group.iter().enumerate() {
                let points = layer.values.iter().enumerate().map(|(i, &y)| [axis.value(i * side.stride), y]);
                // Listed values may come in any order.
                let mut points = Vec::from_iter(points);
                points.sort_by(|a, b| a[0].total_cmp(&b[0]));
                let label = if group.len() > 1 { self.name(layer) } else { String::new() };
                series.push(Series::line(label, points.clone()).colour(colour));
                // On a coarse grid, dots show where the runs are.
                series.extend((side.grid.count <= 40).then(|| Series::points("", points).colour(colour)));
            }
            let subject = self.subject(&group[0]);
            let name = if group.len() > 1 {
                self.description.columns[subject].title().to_owned()
            } else {
                self.name(&group[0])
            };
            Panel { y_label: self.with_unit(name, subject), series, ..Panel::default() }
        };
        Chart {
            title: format!("{}: sweep of {}", self.description.name, axis.name),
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

    fn name(&self, layer: &Layer) -> String {
        let title = self.description.columns[self.subject(layer)].title();
        match self.sweep.results[layer.result].split_once('(') {
            Some((measure, _)) if self.subject(layer) != layer.result => format!("{measure}({title})"),
            _ => format!("final {title}"),
        }
    }

    /// The model's column that a layer tells of.
    fn subject(&self, layer: &Layer) -> usize {
        self.sweep.subject(layer.result)
    }

    fn with_unit(&self, name: String, column: usize) -> String {
        match self.description.columns[column].unit.as_str() {
            "" => name,
            unit => format!("{name} ({unit})"),
        }
    }
}

/// All that is known of each output; or, with none, the final coordinates.
fn usual_groups(description: &Description, sweep: &Sweep) -> Vec<Vec<usize>> {
    let with_role =
        |role| (0..description.columns.len()).filter(move |&column| description.columns[column].role == role);
    let role = if with_role(Role::Output).next().is_some() { Role::Output } else { Role::Position };
    let group = |column| (0..sweep.results.len()).filter(|&result| sweep.subject(result) == column).collect();
    with_role(role).take(MOST_SUBJECTS).map(group).collect()
}
