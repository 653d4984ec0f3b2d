//! Columns against time, or against one another.

use std::collections::BTreeMap;

use dalembert_pictures::{Chart, Marks, Panel, Path, Picture, Series, Style, Trace};
use dalembert_system::{Column, Description, Drawing, Role};

use super::angles::{Angles, orientations};
use super::notation::{label, title, with_unit};
use super::{Dots, some_of};

const MOST_SERIES: usize = 60;
const MOST_PANELS: usize = 6;
/// More dots than this are drawn small.
const MOST_LARGE_DOTS: usize = 200;
/// An angle that grows beyond this would flatten those that only swing.
const MANY_TURNS: f64 = 4.0 * std::f64::consts::TAU;
const TIME: usize = 0;

/// A chart to be drawn.
struct Plan {
    stem: String,
    title: String,
    x: usize,
    y: Vec<usize>,
    /// Which of the model's plots it is, if that is drawn at events.
    dotted: Option<usize>,
    /// Whether it also shows how well the energy is accounted for.
    audited: bool,
}

/// The columns that the charts show, thinned as the run goes.
pub struct Charts<'a> {
    description: &'a Description,
    /// The first column of each quaternion, and its angles so far.
    orientations: Vec<(usize, Angles)>,
    /// The columns of those angles, which follow the model's own.
    angles: Vec<Column>,
    /// The latest row, with its angles.
    row: Vec<f64>,
    plans: Vec<Plan>,
    against_time: BTreeMap<usize, Trace>,
    against_columns: BTreeMap<[usize; 2], Path<2>>,
    /// The columns of the total energy and of the work, and their difference.
    balance: Option<([usize; 2], Trace)>,
    /// For each kind of event, how many there were, and enough of their times.
    events: Vec<(&'static str, u64, Trace)>,
    /// They need the details of a run, which its rows do not have, so they are gathered apart.
    pub dots: Dots,
}

impl<'a> Charts<'a> {
    /// With no row yet.
    pub fn new(description: &'a Description) -> Self {
        let plans = plans(description);
        let pairs =
            || plans.iter().filter(|plan| plan.dotted.is_none()).flat_map(|plan| plan.y.iter().map(|&y| [plan.x, y]));
        let angles = |(name, first): (&str, usize)| {
            let own = &description.columns[first];
            Angles::NAMES.map(|angle| Column { name: format!("{name}.{angle}"), unit: "rad".into(), ..own.clone() })
        };
        let balance = description.column("energy.total").zip(description.column("energy.work"));
        Self {
            description,
            orientations: orientations(description).map(|(_, first)| (first, Angles::default())).collect(),
            angles: orientations(description).flat_map(angles).collect(),
            row: Vec::new(),
            against_time: pairs().filter(|pair| pair[0] == TIME).map(|[_, y]| (y, Trace::default())).collect(),
            against_columns: pairs().filter(|pair| pair[0] != TIME).map(|pair| (pair, Path::new(false))).collect(),
            balance: balance.map(|columns| (columns.into(), Trace::default())),
            plans,
            events: Vec::new(),
            dots: Dots::new(description),
        }
    }

    /// Takes in a row, with its hidden columns.
    pub fn add(&mut self, columns: &[f64]) {
        self.row.clear();
        self.row.extend_from_slice(columns);
        self.row.resize(self.description.columns.len(), f64::NAN);
        for (first, angles) in &mut self.orientations {
            self.row.extend(angles.next(std::array::from_fn(|part| columns[*first + part])));
        }
        let columns = &self.row;
        self.against_time.iter_mut().for_each(|(&y, trace)| trace.push(columns[TIME], columns[y]));
        self.against_columns.iter_mut().for_each(|(pair, path)| path.push(pair.map(|column| columns[column])));
        if let Some(([total, work], trace)) = &mut self.balance {
            trace.push(columns[TIME], columns[*total] - columns[*work]);
        }
    }

    /// Takes in an event.
    pub fn mark(&mut self, kind: &'static str, t: f64) {
        let index = self.events.iter().position(|events| events.0 == kind).unwrap_or_else(|| {
            self.events.push((kind, 0, Trace::default()));
            self.events.len() - 1
        });
        self.events[index].1 += 1;
        self.events[index].2.push(t, 0.0);
    }

    /// The name of each chart.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.plans.iter().map(|plan| plan.stem.as_str())
    }

    /// Draws one of them.
    pub fn draw(&self, index: usize) -> Picture {
        let plan = &self.plans[index];
        let unit = |column: usize| self.column(column).unit.as_str();
        let spatial = quantity(unit(plan.x)) == "position" && plan.y.iter().all(|&y| unit(y) == unit(plan.x));
        let chart = plan.dotted.map_or_else(|| self.chart(plan), |plot| self.dotted_chart(plan, plot));
        if spatial { chart.draw_to_scale() } else { chart.draw() }
    }

    fn column(&self, index: usize) -> &Column {
        let own = &self.description.columns;
        own.get(index).unwrap_or_else(|| &self.angles[index - own.len()])
    }

    fn dotted_chart(&self, plan: &Plan, plot: usize) -> Chart {
        let mut panels = panels(plan.y.iter().map(|&y| (self.column(y), self.dots.of(plot, y).0)));
        let (dots, is_cut) = self.dots.of(plot, plan.x);
        let style = if dots.len() > MOST_LARGE_DOTS { Style::Specks } else { Style::Dots };
        panels.iter_mut().flat_map(|panel| &mut panel.series).for_each(|series| series.style = style);
        let title = match dots.len() {
            0 => format!("{} (no such event was logged)", plan.title),
            count if is_cut => format!("{} (the first {count} dots)", plan.title),
            _ => plan.title.clone(),
        };
        Chart { title, x_label: self.x_label(plan), panels, ..Chart::default() }
    }

    fn x_label(&self, plan: &Plan) -> String {
        if plan.x == TIME { "time (s)".into() } else { label(self.column(plan.x)) }
    }

    fn chart(&self, plan: &Plan) -> Chart {
        let mut title = plan.title.clone();
        let points = |y: usize| match plan.x {
            TIME => self.against_time[&y].points(),
            x => self.against_columns[&[x, y]].points(),
        };
        let mut panels = panels(plan.y.iter().map(|&y| (self.column(y), points(y))));
        if let Some((_, trace)) = self.balance.as_ref().filter(|_| plan.audited) {
            let points = trace.points();
            let drift = points.iter().map(|&[t, value]| [t, value - points[0][1]]).collect();
            let series = vec![Series::line("drift of total − work", drift).colour(9)];
            panels.push(Panel { y_label: "error (J)".into(), series, highlight: None });
        }
        if plan.y.iter().any(|&y| self.against_columns.get(&[plan.x, y]).is_some_and(|path| !path.is_whole())) {
            title += " (stretches of the run)";
        }
        let marks = self.events.iter().filter(|_| plan.x == TIME).map(|(kind, count, times)| Marks {
            label: format!("{kind} ({count})"),
            at: times.points().iter().map(|point| point[0]).collect(),
        });
        let x_label = self.x_label(plan);
        Chart { title, x_label, panels, marks: marks.collect() }
    }
}

/// The model's own plots, then those that every run has.
fn plans(description: &Description) -> Vec<Plan> {
    let usual = |title: &str| format!("{}: {}", description.name, title.replace('_', " "));
    let titled = |stem: &str, title: String, x: usize, y: &[usize]| {
        let note = if y.len() > MOST_SERIES { format!(" ({MOST_SERIES} of {})", y.len()) } else { String::new() };
        Plan { stem: stem.into(), title: title + &note, x, y: some_of(y, MOST_SERIES), dotted: None, audited: false }
    };
    let plan = |stem: &str, title: &str, x: usize, y: &[usize]| titled(stem, usual(title), x, y);
    // From the first column of each quaternion to that of the angles that are shown in its place.
    let firsts = orientations(description).map(|(_, first)| first);
    let quaternions = BTreeMap::from_iter(firsts.zip((description.columns.len()..).step_by(3)));
    let with_role = |role: Role| -> Vec<usize> {
        let shown = |index: usize| match quaternions.range(index.saturating_sub(3)..=index).next() {
            Some((&first, &angles)) => angles..angles + if index == first { 3 } else { 0 },
            None => index..index + 1,
        };
        (0..description.columns.len())
            .filter(|&index| description.columns[index].role == role)
            .flat_map(shown)
            .collect()
    };
    let own = description.plots.iter().enumerate().map(|(index, plot)| {
        let title = plot.title.clone().unwrap_or_else(|| usual(&plot.name));
        Plan { dotted: plot.at.is_some().then_some(index), ..titled(&plot.name, title, plot.x, &plot.y) }
    });
    let mut plans: Vec<Plan> = own.collect();
    for (stem, role) in
        [("positions", Role::Position), ("velocities", Role::Rate), ("states", Role::State), ("energy", Role::Energy)]
    {
        plans.push(Plan { audited: role == Role::Energy, ..plan(stem, stem, TIME, &with_role(role)) });
    }
    // A model of energies alone has nothing in space, so its path is drawn among its coordinates.
    if !description.drawings.iter().any(|drawing| matches!(drawing, Drawing::Body { .. })) {
        match (&with_role(Role::Position)[..], with_role(Role::Rate)) {
            (&[only], rate) => plans.push(plan("paths", "path in the phase plane", only, &rate)),
            ([first, others @ ..], _) => plans.push(plan("paths", "path of the coordinates", *first, others)),
            _ => {}
        }
    }
    plans.retain(|plan| !plan.y.is_empty());
    plans
}

/// A panel for each unit. Columns with no known unit share one only if they are of a size, and so do angles
/// of which one spins.
fn panels<'a>(lines: impl Iterator<Item = (&'a Column, Vec<[f64; 2]>)>) -> Vec<Panel> {
    let mut groups: Vec<(&str, f64, Vec<Series>)> = Vec::new();
    for (column, points) in lines {
        let is_quaternion = [".qw", ".qx", ".qy", ".qz"].iter().any(|part| column.name.ends_with(part));
        let unit = if is_quaternion { "quaternion" } else { column.unit.as_str() };
        let size = points.iter().map(|point| point[1].abs()).fold(0.0, f64::max);
        let crowded = groups.len() >= MOST_PANELS;
        let alike = |other: f64| size.min(other) == 0.0 || (0.125..8.0).contains(&(size / other));
        let shares = |other: f64| match unit {
            "" => crowded || alike(other),
            "rad" => crowded || (size > MANY_TURNS) == (other > MANY_TURNS) || (0.125..8.0).contains(&(size / other)),
            _ => true,
        };
        let series = Series::line(title(column), points);
        match groups.iter_mut().find(|group| group.0 == unit && shares(group.1)) {
            Some(group) => {
                group.1 = group.1.max(size);
                group.2.push(series);
            }
            None => groups.push((unit, size, vec![series])),
        }
    }
    let panel = |(unit, _, series): (&str, f64, Vec<Series>)| {
        let y_label = match &series[..] {
            [only] if unit == "quaternion" => only.label.clone(),
            [only] => with_unit(&only.label, unit),
            _ if unit == "quaternion" => unit.into(),
            _ => with_unit(quantity(unit), unit),
        };
        Panel { y_label, series, highlight: None }
    };
    groups.into_iter().map(panel).collect()
}

fn quantity(unit: &str) -> &'static str {
    match unit {
        "m" | "mm" | "cm" | "km" | "in" | "ft" => "position",
        "rad" | "deg" => "angle",
        "m/s" | "mm/s" | "km/h" => "velocity",
        "rad/s" | "deg/s" | "rpm" => "angular velocity",
        "m/s²" | "m/s^2" => "acceleration",
        "rad/s²" => "angular acceleration",
        "N" | "kN" | "lbf" => "force",
        "N·m" | "N*m" => "torque",
        "J" => "energy",
        "W" => "power",
        _ => "value",
    }
}
