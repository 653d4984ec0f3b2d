//! How much of each bushing's curves a run has used.

use dalembert_system::{Curve, Diagnostic, Drawing, Kernel, System};

use crate::Sample;
use crate::phrases::readable;

/// Watches the samples of a run, its details included.
pub struct BushingUse<'a> {
    system: &'a System,
    bushings: Vec<(&'a str, Vec<CurveUse<'a>>)>,
    scene: Vec<f64>,
}

/// One curve of a bushing.
#[derive(Clone, Copy)]
pub struct CurveUse<'a> {
    /// The curve.
    pub curve: &'a Curve,
    /// The first and the last argument of its data.
    pub data: [f64; 2],
    /// The least and the greatest that the run has reached.
    pub used: [f64; 2],
}

impl CurveUse<'_> {
    /// The argument farthest beyond the data that the run used, if any.
    pub fn beyond(&self) -> Option<f64> {
        let (under, over) = (self.data[0] - self.used[0], self.used[1] - self.data[1]);
        (under.max(over) > 1e-9 * (self.data[1] - self.data[0])).then_some(self.used[usize::from(under <= over)])
    }

    /// Whether its argument is an angle.
    pub fn turns(&self) -> bool {
        self.curve.axis.starts_with('r')
    }
}

impl<'a> BushingUse<'a> {
    /// With nothing used yet.
    pub fn new(system: &'a System) -> Self {
        let description = &system.description;
        let unused = |curve: &'a Curve| CurveUse {
            curve,
            data: description.tables[curve.table].range().into(),
            used: [f64::INFINITY, f64::NEG_INFINITY],
        };
        let bushings = description.drawings.iter().filter_map(|drawing| match drawing {
            Drawing::Bushing { name, curves, .. } => Some((name.as_str(), curves.iter().map(unused).collect())),
            _ => None,
        });
        Self { system, bushings: bushings.collect(), scene: vec![0.0; description.outputs(Kernel::Scene)] }
    }

    /// Each bushing's name and curves.
    pub fn bushings(&self) -> &[(&'a str, Vec<CurveUse<'a>>)] {
        &self.bushings
    }

    /// Takes in a sample.
    pub fn add(&mut self, sample: &Sample) {
        if !self.bushings.is_empty() {
            self.system.evaluate(Kernel::Scene, sample.inputs, sample.constants, &mut self.scene);
        }
        for CurveUse { curve, used, .. } in self.bushings.iter_mut().flat_map(|bushing| &mut bushing.1) {
            *used = [used[0].min(self.scene[curve.argument]), used[1].max(self.scene[curve.argument])];
        }
    }

    /// One for each curve that was used beyond its data.
    pub fn warnings(&self) -> impl Iterator<Item = Diagnostic> {
        let curves = self.bushings.iter().flat_map(|(name, curves)| curves.iter().map(move |curve| (name, curve)));
        curves.filter_map(|(name, it)| {
            let [low, high, farthest] = [it.data[0], it.data[1], it.beyond()?].map(|value| readable(value, 4));
            let (axis, unit) = (&it.curve.axis, if it.turns() { "rad" } else { "m" });
            let message = format!(
                "bushing `{name}` went beyond the data of its {axis} curve: it reached {farthest} {unit}, \
                 and the data run from {low} to {high} {unit}"
            );
            Some(Diagnostic::warning(message).remedy("the curve was continued straight; add points if that is wrong"))
        })
    }
}
