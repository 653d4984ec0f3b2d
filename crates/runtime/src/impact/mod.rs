//! All the impacts of one instant, as a pure map: from a state and the contacts that touch, to new rates and impulses.
//!
//! They come in rounds. In each the contacts that approach take their impulses together, and those that this sets
//! approaching follow in the next. Nothing depends on the order of the contacts. Once a contact with Newton's law
//! approaches, all others with that law join its round, and the whole round obeys it.

mod balance;
mod general;
mod jam;
mod joint_path;
mod momentum;
mod newton;
mod phases;
mod quadratic;
mod rounds;
mod routh;

use dalembert_system::Diagnostic;

pub(crate) use jam::without_collision;
pub(crate) use momentum::match_momentum;

use crate::constraint::Workspace;
use crate::scales::Scales;
use crate::state::State;

/// Work below this share of an impact's terms is the error of its solution, and no gain.
const GAIN: f64 = 1e-6;

/// What one contact took in all the rounds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Impulse {
    pub(crate) contact: usize,
    /// Along the normal.
    pub(crate) normal: f64,
    /// The energy that the law says it added.
    pub(crate) work: f64,
}

/// How an impact was ended where its own law has no end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Substitute {
    /// Friction left contacts no joint solution, so the one that closed fastest went first.
    OneAtATime,
    /// Friction left a plastic impact no solution, so it was left out.
    Frictionless,
    /// Elastic rounds went on without end, so a plastic impact ended them.
    Plastic,
    /// No impulses obeyed Newton's law, so Stronge's was used.
    Stronge,
}

/// A use of a [`Substitute`].
#[derive(Clone)]
pub(crate) struct Substitution {
    pub(crate) law: Substitute,
    pub(crate) contact: usize,
    /// The energy that it took.
    pub(crate) lost: f64,
}

#[derive(Clone, Default)]
pub(crate) struct Impact {
    /// Empty if no contact approaches.
    pub(crate) rates: Vec<f64>,
    /// In the order of the rounds.
    pub(crate) impulses: Vec<Impulse>,
    pub(crate) substitutions: Vec<Substitution>,
    /// Each round in which Newton's law gained energy: a contact of it, and that energy.
    pub(crate) gains: Vec<(usize, f64)>,
}

impl Impact {
    fn work(&self) -> f64 {
        self.impulses.iter().map(|impulse| impulse.work).sum()
    }

    fn record(&mut self, contact: usize, normal: f64, work: f64) {
        match self.impulses.iter_mut().rfind(|impulse| impulse.contact == contact) {
            _ if normal <= 0.0 => {}
            Some(impulse) => (impulse.normal, impulse.work) = (impulse.normal + normal, impulse.work + work),
            None => self.impulses.push(Impulse { contact, normal, work }),
        }
    }
}

/// Finds the rates at which none of the `touching` contacts approaches. Those that are `arriving` are struck however
/// slowly they do, and those that are `locking` although they do not.
pub(crate) fn resolve(
    workspace: &mut Workspace,
    state: &State,
    scales: &Scales,
    touching: &[usize],
    [arriving, locking]: [&[usize]; 2],
) -> Result<Impact, Diagnostic> {
    let row_of = |contact: usize| state.description().contacts[contact].row;
    let rows = workspace.evaluator.rows_at(state, &Vec::from_iter(touching.iter().map(|&contact| row_of(contact))));
    let is_struck = |contact: &usize| {
        let row = row_of(*contact);
        let least =
            if arriving.contains(contact) { scales.speed_rounding(&rows, row) } else { scales.steady(&rows, row) };
        rows.speed(row) < -least || locking.contains(contact)
    };
    let first: Vec<usize> = touching.iter().copied().filter(is_struck).collect();
    if first.is_empty() {
        Ok(Impact::default())
    } else if state.description().quadratic {
        quadratic::resolve(workspace, state, scales, touching, &first)
    } else {
        general::resolve(workspace, state, scales, touching, &first)
    }
}
