//! The dots of the plots that are drawn at events.

use dalembert_runtime::EventRecord;
use dalembert_system::{After, Description, Layout};

/// Later dots of a plot are left out. Thinning them evenly could hide one branch of a periodic motion.
const MOST_DOTS: usize = 100_000;

/// Gathers the columns at the events that plots ask for.
///
/// An event brings only the state, so its columns are those of the sample nearest in time. Among a run's details that
/// is the one just after it, or the last before it for an event that is logged after its step's detail.
#[derive(Clone, Default)]
pub struct Dots {
    /// One for each of the model's plots.
    plots: Vec<Option<Section>>,
}

#[derive(Clone)]
struct Section {
    at: After,
    /// How the names of a set's pairs begin.
    prefix: Option<String>,
    /// The horizontal one, then those that are drawn.
    columns: Vec<usize>,
    /// The time of the latest sample, and its values of those columns.
    latest: (f64, Vec<f64>),
    /// The time of an event that no sample has yet followed.
    awaited: Option<f64>,
    /// The values at each event, one after another.
    rows: Vec<f64>,
    is_cut: bool,
}

impl Dots {
    /// With none yet.
    pub fn new(description: &Description) -> Self {
        let plots = description.plots.iter().map(|plot| {
            plot.at.as_ref().map(|at| Section {
                at: at.clone(),
                prefix: at.set.map(|set| format!("{}.", description.collisions.sets[set].name)),
                columns: [&[plot.x], &plot.y[..]].concat(),
                latest: (f64::NEG_INFINITY, Vec::new()),
                awaited: None,
                rows: Vec::new(),
                is_cut: false,
            })
        });
        Self { plots: plots.collect() }
    }

    /// Whether any plot has dots, and so needs the run's details.
    pub fn are_wanted(&self) -> bool {
        self.plots.iter().any(Option::is_some)
    }

    /// Takes in a row or a detail, with its hidden columns.
    pub fn sample(&mut self, columns: &[f64]) {
        let now = columns[Layout::TIME];
        for section in self.plots.iter_mut().flatten() {
            let is_nearer = |t: f64| (now - t).abs() <= (section.latest.0 - t).abs();
            let takes_this = section.awaited.is_some_and(is_nearer);
            if !takes_this {
                section.close();
            }
            section.latest.0 = now;
            section.latest.1.clear();
            section.latest.1.extend(section.columns.iter().map(|&column| columns[column]));
            section.close();
        }
    }

    /// Takes in an event. All those of one instant make one dot.
    pub fn event(&mut self, event: &EventRecord) {
        for section in self.plots.iter_mut().flatten() {
            let is_named = section.at.names.iter().any(|name| name == event.name)
                || section.prefix.as_ref().is_some_and(|prefix| event.name.starts_with(prefix));
            if is_named && section.at.kind == event.kind.name() {
                section.awaited = Some(event.t);
            }
        }
    }

    /// The dots of one of a plot's columns, and whether later ones were left out.
    pub(crate) fn of(&self, plot: usize, column: usize) -> (Vec<[f64; 2]>, bool) {
        let Some(section) = &self.plots[plot] else { return Default::default() };
        let place = section.columns.iter().position(|&it| it == column).expect("the column is one of the plot's");
        let last = section.awaited.map_or(&[][..], |_| &section.latest.1);
        let rows = [&section.rows[..], last].into_iter().flat_map(|rows| rows.chunks_exact(section.columns.len()));
        (rows.map(|row| [row[0], row[place]]).collect(), section.is_cut)
    }
}

impl Section {
    /// Gives the awaited event, if there is one, the latest sample.
    fn close(&mut self) {
        if self.awaited.take().is_some() {
            self.is_cut = self.rows.len() >= MOST_DOTS * self.columns.len();
            if !self.is_cut {
                self.rows.extend_from_slice(&self.latest.1);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use dalembert_runtime::EventKind;
    use dalembert_system::Plot;

    use super::*;

    #[test]
    fn a_dot_is_the_sample_just_after_its_event_or_else_the_nearest() {
        let at = Some(After { kind: "impact".into(), names: vec!["floor".into()], set: None });
        let plots = vec![Plot { name: "p".into(), x: 0, y: vec![1], at, title: None }];
        let mut dots = Dots::new(&Description { plots, ..Description::default() });
        let (impact, release) = (EventKind::Impact, EventKind::Release);
        for (t, value, events) in [
            (1.0, -5.0, &[(impact, "floor"), (impact, "floor")][..]),
            (1.0, 4.0, &[]),
            (2.0, 9.0, &[(impact, "wall"), (release, "floor")]),
            (3.0, 3.0, &[(impact, "floor")]),
            (4.0, 2.0, &[(impact, "floor")]),
        ] {
            dots.sample(&[t, value]);
            for &(kind, name) in events {
                dots.event(&EventRecord { t, kind, name, impulse: 0.0, energy_change: 0.0, state: &[] });
            }
        }
        assert_eq!(dots.of(0, 1), (vec![[1.0, 4.0], [3.0, 3.0], [4.0, 2.0]], false));
    }
}
