//! A run as a page or a glTF file plays it, gathered in bounded memory.

mod columns;
mod extremes;
mod keys;

use std::ops::ControlFlow;

use dalembert_runtime::{EventRecord, Observer, Sample};
use dalembert_system::{Frame, Layout, System};
use serde::Serialize;

use crate::Dots;
use crate::mechanism::pose::Pose;
use columns::Columns;
use extremes::Extremes;
pub(crate) use keys::Key;
use keys::Keys;

/// The bytes that the keys may take in a page, and that the columns' extremes may.
const KEY_BYTES: usize = 3_000_000;
const EXTREME_BYTES: usize = 2_400_000;
/// Later events are only counted.
const MOST_EVENTS: usize = 10_000;
/// A run has a key at least this many times, whatever its rows. One that an event may stop early has at least the
/// second number by then.
const LEAST_KEYS: [f64; 2] = [999.0, 200.0];

/// A row of the list of events.
#[derive(Serialize)]
pub(crate) struct Logged(f64, &'static str, String, f64, f64);

/// The observer that gathers it.
pub struct Motion<'a> {
    pub(crate) system: &'a System,
    /// The times at which the run starts and is to end.
    span: [f64; 2],
    may_stop: bool,
    pub(crate) columns: Columns,
    constants: Vec<f64>,
    keys: Keys,
    pub(crate) extremes: Extremes,
    pub(crate) events: Vec<Logged>,
    pub(crate) dots: Dots,
}

impl<'a> Motion<'a> {
    /// For a run between these times.
    pub fn new(system: &'a System, span: [f64; 2]) -> Self {
        let description = &system.description;
        let columns = Columns::new(description);
        // A column takes eight bytes, a translation twelve and a rotation sixteen. Few frames that are fixed in place turn.
        let of_frame = |frame: &Frame| if frame.rigid { 8 } else { 28 };
        let (width, of_frames) = (columns.all.len(), description.frames.iter().map(of_frame).sum::<usize>());
        let bytes = 8 * width + of_frames;
        Self {
            system,
            span,
            columns,
            may_stop: description.events.iter().any(|event| event.stop),
            constants: Vec::new(),
            keys: Keys::new((KEY_BYTES / bytes).clamp(400, 20_000)),
            extremes: Extremes::new((EXTREME_BYTES / (32 * width)).clamp(100, 4000)),
            events: Vec::new(),
            dots: Dots::new(description),
        }
    }

    /// In order of time. An event has two: one just before it and one just after.
    pub(crate) fn keys(&self) -> &[Key] {
        self.keys.all()
    }

    /// Whether no sample has been left out of the keys.
    pub(crate) fn is_whole(&self) -> bool {
        self.keys.is_whole()
    }

    pub(crate) fn pose(&self, key: &Key) -> Pose<'a> {
        Pose::new(self.system, &key.inputs, &self.constants)
    }
}

impl Observer for Motion<'_> {
    fn sample(&mut self, sample: &Sample) -> ControlFlow<()> {
        if self.constants.is_empty() {
            self.constants = sample.constants.to_vec();
        }
        self.dots.sample(sample.columns);
        self.keys.add(sample.columns[Layout::TIME], |key| {
            sample.inputs.clone_into(&mut key.inputs);
            self.columns.read(sample.columns, &mut key.columns);
            self.extremes.add(&key.columns);
            key.forces = (sample.contact_forces)();
        });
        ControlFlow::Continue(())
    }

    fn event(&mut self, event: &EventRecord) -> ControlFlow<()> {
        self.dots.event(event);
        self.keys.note_event(event.t);
        if self.events.len() < MOST_EVENTS {
            let EventRecord { t, kind, name, impulse, energy_change, .. } = *event;
            self.events.push(Logged(t, kind.name(), name.into(), impulse, energy_change));
        }
        ControlFlow::Continue(())
    }

    fn wants_detail(&self) -> bool {
        true
    }

    fn detail_interval(&self) -> f64 {
        let [start, end] = self.span;
        let even = (end - start) / LEAST_KEYS[0];
        let elapsed = self.keys().last().map_or(0.0, |key| key.t - start);
        if self.may_stop { (elapsed / LEAST_KEYS[1]).max(even / LEAST_KEYS[1]).min(even) } else { even }
    }
}
