//! What a run tells whoever is watching it.

use std::ops::ControlFlow;

/// Receives a run's rows and events, in order of time. To break interrupts the run.
pub trait Observer {
    /// A row of the trajectory, or a detail for pictures.
    fn sample(&mut self, _sample: &Sample) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    /// A row of the events.
    fn event(&mut self, _event: &EventRecord) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    /// A step has reached this time.
    fn step(&mut self, _t: f64) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    /// Whether to send [`SampleKind::Detail`] samples too.
    fn wants_detail(&self) -> bool {
        false
    }

    /// The longest time that may pass with no sample, however far apart the rows are. Details fill the gaps.
    fn detail_interval(&self) -> f64 {
        f64::INFINITY
    }
}

impl Observer for () {}

/// Both hear everything, and either may interrupt.
impl Observer for (&mut dyn Observer, &mut dyn Observer) {
    fn sample(&mut self, sample: &Sample) -> ControlFlow<()> {
        either(self.0.sample(sample), self.1.sample(sample))
    }

    fn event(&mut self, event: &EventRecord) -> ControlFlow<()> {
        either(self.0.event(event), self.1.event(event))
    }

    fn step(&mut self, t: f64) -> ControlFlow<()> {
        either(self.0.step(t), self.1.step(t))
    }

    fn wants_detail(&self) -> bool {
        self.0.wants_detail() || self.1.wants_detail()
    }

    fn detail_interval(&self) -> f64 {
        self.0.detail_interval().min(self.1.detail_interval())
    }
}

fn either(first: ControlFlow<()>, second: ControlFlow<()>) -> ControlFlow<()> {
    if first.is_break() { first } else { second }
}

/// The model at one time.
pub struct Sample<'a> {
    /// Why it was taken.
    pub kind: SampleKind,
    /// Every column, all finite.
    pub columns: &'a [f64],
    /// The kernels' inputs.
    pub inputs: &'a [f64],
    /// The kernels' constants.
    pub constants: &'a [f64],
    /// Works out, for each contact point that was found at run time and bears a load, where it is and the force on its
    /// first shape, in the world. The scene has those of derived contacts.
    pub contact_forces: &'a dyn Fn() -> Vec<[[f64; 3]; 2]>,
}

/// Why a [`Sample`] was taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SampleKind {
    /// At a multiple of the sample time, or at the start or the end.
    Row,
    /// Just before or after an event, or at the end of a step, so that pictures have sharp corners.
    Detail,
}

/// Something that happened at an instant.
pub struct EventRecord<'a> {
    /// When.
    pub t: f64,
    /// What.
    pub kind: EventKind,
    /// To which contact pair, element or event.
    pub name: &'a str,
    /// The normal impulse of an impact; else 0.
    pub impulse: f64,
    /// The change in the total energy.
    pub energy_change: f64,
    /// The positions, rates and states just after it.
    pub state: &'a [f64],
}

/// The kinds of row in `events.csv`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum EventKind {
    /// A contact takes an impulse.
    Impact,
    /// A contact closes and stays so.
    Rest,
    /// A closed contact opens.
    Release,
    /// A friction sticks, or a switching surface begins to hold the motion.
    Stick,
    /// A friction starts to slip, or the motion leaves a switching surface.
    Slip,
    /// A cable goes slack.
    Slack,
    /// A cable comes taut.
    Taut,
    /// A `step`, `sign`, `abs`, `min` or `max` switches.
    Switch,
    /// One of the user's events fires.
    Event,
}

impl EventKind {
    /// As written in `events.csv`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Impact => "impact",
            Self::Rest => "rest",
            Self::Release => "release",
            Self::Stick => "stick",
            Self::Slip => "slip",
            Self::Slack => "slack",
            Self::Taut => "taut",
            Self::Switch => "switch",
            Self::Event => "event",
        }
    }
}
