//! One stretch of an orbit, from a node to the next.

use std::ops::ControlFlow;

use dalembert_system::{Description, Diagnostic, Trigger};

use crate::analysis::{interrupted, unknown_name};
use crate::phrases::number;
use crate::{EventKind, EventRecord, Observer, Simulation, Stop};

/// The event, or the impact of a contact, at which an orbit is cut.
#[derive(Clone)]
pub(super) struct Section {
    pub(super) name: String,
    kind: EventKind,
    /// The slot of its period, if it is a tick.
    pub(super) tick: Option<usize>,
}

impl Section {
    pub(super) fn find(description: &Description, text: &str) -> Result<Self, Diagnostic> {
        if let Some(event) = description.events.iter().find(|event| event.name == text) {
            let tick = if let Trigger::Every(slot) = event.trigger { Some(slot) } else { None };
            return Ok(Self { name: text.into(), kind: EventKind::Event, tick });
        }
        let section =
            Self { name: text.strip_suffix(".impact").unwrap_or(text).into(), kind: EventKind::Impact, tick: None };
        let contacts = description.contacts.iter().map(|contact| contact.name.as_str());
        let sets = description.collisions.sets.iter().map(|set| set.name.as_str());
        let is_pair = |set: &str| section.name.strip_prefix(set).is_some_and(|rest| rest.starts_with('.'));
        if contacts.clone().chain(sets.clone()).any(|name| section.names(name)) || sets.clone().any(is_pair) {
            return Ok(section);
        }
        let events = description.events.iter().map(|event| event.name.as_str());
        let known =
            Vec::from_iter(events.chain(contacts.map(|name| name.split('.').next().unwrap_or(name))).chain(sets));
        Err(unknown_name(text, "an event or a contact", &known))
    }

    /// A contact's name stands for all its pairs.
    fn names(&self, name: &str) -> bool {
        name.strip_prefix(&self.name).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    }

    fn is_met_by(&self, event: &EventRecord) -> bool {
        (event.kind == self.kind || (self.kind, event.kind) == (EventKind::Impact, EventKind::Taut))
            && self.names(event.name)
    }
}

/// It goes on until the section has been met so many times, and then for so long.
#[derive(Clone, Copy)]
pub(super) struct Leg {
    pub(super) firings: usize,
    pub(super) then: f64,
}

/// An event on a leg.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub(super) t: f64,
    pub(super) kind: EventKind,
    pub(super) is_section: bool,
}

/// Takes a simulation along legs, and notes their events.
pub(super) struct Walker<'a> {
    pub(super) section: Option<&'a Section>,
    pub(super) cancelled: &'a dyn Fn() -> bool,
    pub(super) marks: Vec<Mark>,
    /// Whether to halt when the section is met.
    halts: bool,
    has_met: bool,
}

impl<'a> Walker<'a> {
    pub(super) fn new(section: Option<&'a Section>, cancelled: &'a dyn Fn() -> bool) -> Self {
        Self { section, cancelled, marks: Vec::new(), halts: false, has_met: false }
    }

    /// To just after the section has been met so many times, each within `wait` of the last.
    pub(super) fn through_section(
        &mut self,
        simulation: &mut Simulation,
        firings: usize,
        wait: f64,
    ) -> Result<(), Diagnostic> {
        for _ in 0..firings {
            let from = simulation.time();
            (self.halts, self.has_met) = (true, false);
            let stop = simulation.advance(from + wait, self)?;
            if !self.has_met {
                self.check(simulation, stop)?;
                let (name, times) = (self.section.map_or("", |it| &it.name), [from, simulation.time()].map(number));
                let error =
                    Diagnostic::error(format!("`{name}` does not happen between t = {} and {}", times[0], times[1]));
                return Err(error.remedy("start nearer to the orbit, with `--set`, or wait longer, with `--duration`"));
            }
        }
        Ok(())
    }

    pub(super) fn until(&mut self, simulation: &mut Simulation, t: f64) -> Result<(), Diagnostic> {
        self.halts = false;
        let stop = simulation.advance(t.max(simulation.time()), self)?;
        self.check(simulation, stop)
    }

    fn check(&self, simulation: &Simulation, stop: Stop) -> Result<(), Diagnostic> {
        let Stop::Event(event) = stop else { return if stop == Stop::Reached { Ok(()) } else { Err(interrupted()) } };
        let (event, t) = (&simulation.system().description.events[event], number(simulation.time()));
        let error = Diagnostic::error(format!("at t = {t}, `{}` stops the run", event.name)).at(&event.place);
        Err(error.remedy("start nearer to the orbit, with `--set`"))
    }
}

impl Observer for Walker<'_> {
    fn event(&mut self, event: &EventRecord) -> ControlFlow<()> {
        // Several impacts at one instant meet the section once.
        let is_new = self.marks.iter().rev().take_while(|mark| mark.t == event.t).all(|mark| !mark.is_section);
        let is_section = is_new && self.section.is_some_and(|section| section.is_met_by(event));
        self.marks.push(Mark { t: event.t, kind: event.kind, is_section });
        self.has_met |= is_section;
        if is_section && self.halts { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn step(&mut self, _: f64) -> ControlFlow<()> {
        if (self.cancelled)() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

/// The time within `[from, to]` that is furthest from the events and from those ends. Where something sticks the motion
/// has fewer freedoms than its neighbours, so that is the last resort.
pub(super) fn quietest(marks: &[Mark], [from, to]: [f64; 2]) -> f64 {
    let (mut best, mut last, mut is_stuck) = ((0.0, from.midpoint(to)), from, false);
    for (t, kind) in marks.iter().map(|mark| (mark.t, mark.kind)).chain([(to, EventKind::Event)]) {
        let t = t.clamp(from, to);
        let worth = (t - last) * if is_stuck { 0.01 } else { 1.0 };
        best = if worth > best.0 { (worth, last.midpoint(t)) } else { best };
        (last, is_stuck) = (t, kind == EventKind::Stick || (is_stuck && kind == EventKind::Switch));
    }
    best.1
}
