//! The places at which a run has no derivative.

use dalembert_system::{Diagnostic, Place};

use super::direction::Direction;
use crate::phrases::{listed, number};

/// After this many, more would not help.
const MOST: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Doubt {
    Graze,
    Coincidence,
    Jam,
    /// An impact lies on the edge between two outcomes.
    Outcome,
    Unlocated,
    AtStart,
    AtEnd,
    Corner,
    Frictionless,
    Infinite,
    /// A column jumps where no event is located.
    Leap,
    Tie,
    Unresolved,
}

impl Doubt {
    fn words(self) -> (&'static str, &'static str) {
        const MOVE: &str = "the result has a kink or a jump here; evaluate it a little to either side, with `--set`";
        match self {
            Self::Graze => ("is only just touched", MOVE),
            Self::Coincidence => ("coincides with another event, and a small change would separate them", MOVE),
            Self::Jam => ("jams, or has events that pile up", "lower the friction, or remove contacts that wedge"),
            Self::Outcome => ("has an impact on the edge between two outcomes", MOVE),
            Self::Unlocated => ("changes the motion at an instant that no single event condition determines", MOVE),
            Self::AtStart => ("is just at its threshold at the start", "start a little away from it, with `--set`"),
            Self::AtEnd => ("happens just as the run ends", "end a little earlier or later, with `--duration`"),
            Self::Corner => ("stays exactly at its switching point", MOVE),
            Self::Frictionless => ("has a friction of 0, which is its lower bound", "give it a little friction"),
            Self::Infinite => (
                "has an infinite slope",
                "look for a square root or a length at zero, or sliding that changes direction as it stops",
            ),
            Self::Leap => (
                "jumps where the motion has no event",
                "give the model an event with that threshold as its `when`, and hold the step in a state",
            ),
            Self::Tie => ("reaches the same extreme value more than once", MOVE),
            Self::Unresolved => ("varies too fast for its extreme to be followed", "set `max_step` below its period"),
        }
    }
}

#[derive(Clone, Default)]
pub(super) struct Doubts {
    /// Each is told once for a subject.
    told: Vec<(Doubt, String)>,
    pub(super) warnings: Vec<Diagnostic>,
}

impl Doubts {
    /// `subject` is an element or a column. It concerns the `directions`, and so is no doubt if there are none.
    pub(super) fn raise<'a>(
        &mut self,
        (doubt, t): (Doubt, f64),
        subject: Option<(&str, &Place)>,
        directions: impl IntoIterator<Item = &'a Direction>,
    ) {
        let directions = Vec::from_iter(directions);
        let name = subject.map_or("the motion".to_owned(), |(name, _)| format!("`{name}`"));
        if directions.is_empty() || self.told.len() == MOST || self.told.contains(&(doubt, name.clone())) {
            return;
        }
        let names = listed(directions.iter().filter_map(|direction| direction.name.as_deref()));
        let by = if names.is_empty() { names } else { format!(" by {names}") };
        let (what, remedy) = doubt.words();
        let cause = format!("at t = {}, {name} {what}, so the derivative{by} may not exist", number(t));
        let warning = Diagnostic::warning(cause).remedy(remedy);
        self.warnings.push(subject.map_or(warning.clone(), |(_, place)| warning.at(place)));
        self.told.push((doubt, name));
    }
}

/// Those of the directions for whose indices something holds.
pub(super) fn those(directions: &[Direction], holds: impl Fn(usize) -> bool) -> impl Iterator<Item = &Direction> {
    directions.iter().enumerate().filter(move |it| holds(it.0)).map(|it| it.1)
}
