//! Warns when a contact presses on a plane beyond the shape that is drawn for it, where it rests on air.

use dalembert_system::{Edges, Kernel, Pair};

use super::Journal;
use crate::phrases::at_time;
use crate::state::State;

/// Where a contact pushes.
#[derive(Clone, Copy)]
pub(crate) enum Push {
    /// One of the state's contacts.
    Contact(usize),
    /// A pair, at this point of the world.
    Pair(Pair, [f64; 3]),
}

/// It gives one warning in a run, and then looks no more.
#[derive(Clone, Default)]
pub(crate) struct EdgeWatch {
    edges: Edges,
    scene: Vec<f64>,
    has_warned: bool,
}

impl EdgeWatch {
    /// Takes up the shapes as the constants now have them.
    pub(super) fn take_shapes(&mut self, state: &State) {
        let description = &state.system().description;
        if !(description.supports.is_empty() || self.has_warned) {
            self.scene = state.evaluate(Kernel::Scene);
            self.edges = Edges::new(description, state.constants(), &self.scene);
        }
    }

    pub(crate) fn is_idle(&self) -> bool {
        self.has_warned || self.edges.is_empty()
    }

    pub(crate) fn look(&mut self, state: &State, journal: &mut Journal, pushes: impl IntoIterator<Item = Push>) {
        if self.is_idle() {
            return;
        }
        let (Self { edges, scene, .. }, description) = (&mut *self, &state.system().description);
        let mut poses = None;
        let mut located = |push: Push| match (push, state.world()) {
            (Push::Contact(contact), Some(world)) if let Some(point) = state.point(contact) => {
                let pair = Some(world.pair(point.pieces)).filter(|&pair| edges.bound_pair(pair))?;
                let poses = poses.get_or_insert_with(|| state.evaluate(Kernel::Poses));
                Some(Push::Pair(pair, point.touch(world, poses).point.0))
            }
            (Push::Contact(contact), _) => edges.bound_contact(contact).then_some(push),
            (Push::Pair(pair, _), _) => edges.bound_pair(pair).then_some(push),
        };
        let mut bounded = pushes.into_iter().filter_map(&mut located).peekable();
        if bounded.peek().is_some() {
            state.evaluate_into(Kernel::Scene, scene);
        }
        let warning = bounded.find_map(|push| match push {
            Push::Contact(contact) => edges.check_contact(description, scene, contact),
            Push::Pair(pair, point) => edges.check_pair(description, scene, pair, point),
        });
        self.has_warned = warning.is_some();
        journal.warnings.extend(warning.map(|warning| at_time(state.time(), warning)));
    }
}
