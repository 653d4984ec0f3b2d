//! Each bushing's curves, with the part of them that the run used.

use dalembert_pictures::{Chart, Highlight, Panel, Series};
use dalembert_system::{Curve, Description, Diagnostic, Drawing};

use super::pose::Pose;
use crate::{Spread, readable};

pub(super) struct Ranges<'a> {
    description: &'a Description,
    bushings: Vec<(&'a str, Vec<(&'a Curve, Spread)>)>,
}

impl<'a> Ranges<'a> {
    pub(super) fn new(description: &'a Description) -> Self {
        let bushings = description.drawings.iter().filter_map(|drawing| match drawing {
            Drawing::Bushing { name, curves, .. } => {
                Some((name.as_str(), curves.iter().map(|curve| (curve, Spread::default())).collect()))
            }
            _ => None,
        });
        Self { description, bushings: bushings.collect() }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.bushings.is_empty()
    }

    pub(super) fn add(&mut self, pose: &Pose) {
        for (curve, used) in self.bushings.iter_mut().flat_map(|bushing| &mut bushing.1) {
            used.add(pose.scene[curve.argument]);
        }
    }

    /// The range of a curve's data, and the value farthest beyond it that the run used, if any.
    fn beyond(&self, curve: &Curve, used: &Spread) -> ([f64; 2], Option<f64>) {
        let (low, high) = self.description.tables[curve.table].range();
        let (under, over) = (low - used.min, used.max - high);
        let beyond = under.max(over) > 1e-9 * (high - low);
        ([low, high], beyond.then_some(if under > over { used.min } else { used.max }))
    }

    pub(super) fn warnings(&self) -> impl Iterator<Item = Diagnostic> {
        let curves = self.bushings.iter().flat_map(|(name, curves)| curves.iter().map(move |curve| (name, curve)));
        curves.filter_map(|(name, (curve, used))| {
            let (data, farthest) = self.beyond(curve, used);
            let [low, high, farthest] = [data[0], data[1], farthest?].map(|value| readable(value, 4));
            let (axis, unit) = (&curve.axis, if turns(curve) { "rad" } else { "m" });
            let message = format!(
                "bushing `{name}` went beyond the data of its {axis} curve: it reached {farthest} {unit}, \
                 and the data run from {low} to {high} {unit}"
            );
            Some(Diagnostic::warning(message).remedy("the curve was continued straight; add points if that is wrong"))
        })
    }

    /// For each bushing, its charts in rows: the force along an axis, then the torque about it.
    pub(super) fn charts(&self) -> impl Iterator<Item = (&str, Vec<Chart>)> {
        self.bushings.iter().filter(|bushing| !bushing.1.is_empty()).map(|(name, curves)| {
            let mut curves = curves.clone();
            curves.sort_by_key(|(curve, _)| (curve.axis.chars().last(), turns(curve)));
            (*name, curves.iter().map(|(curve, used)| self.chart(curve, used)).collect())
        })
    }

    fn chart(&self, curve: &Curve, used: &Spread) -> Chart {
        let (table, ([low, high], beyond)) = (&self.description.tables[curve.table], self.beyond(curve, used));
        let (scale, x_label, y_label, what) = match turns(curve) {
            true => (1f64.to_degrees(), "angle (deg)", "torque (N·m)", "about"),
            false => (1e3, "displacement (mm)", "force (N)", "along"),
        };
        let between = |from: f64, to: f64| {
            let arguments = (0..=300).map(move |step| from + (to - from) * f64::from(step) / 300.0);
            arguments.map(|x| [scale * x, table.evaluate(0, x, x)])
        };
        let mut series = vec![Series::line("data", between(low, high).collect())];
        if beyond.is_some() {
            let ends = [(low, used.min < low, used.min), (high, used.max > high, used.max)].into_iter();
            let ends = ends.filter(|end| end.1).flat_map(|(from, _, to)| between(from, to).chain([[f64::NAN; 2]]));
            series.push(Series::dashed("beyond", ends.collect()));
        }
        let highlight = Some(Highlight { label: "used".into(), range: [scale * used.min, scale * used.max] });
        let warning = if beyond.is_some() { ": the run went beyond the data" } else { "" };
        Chart {
            title: format!("{what} {}{warning}", curve.axis.trim_start_matches('r')),
            x_label: x_label.into(),
            panels: vec![Panel { y_label: y_label.into(), series, highlight }],
            marks: Vec::new(),
        }
    }
}

fn turns(curve: &Curve) -> bool {
    curve.axis.starts_with('r')
}
