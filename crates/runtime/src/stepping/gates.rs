//! Which contacts are off: while their `if` fails, and after that until their gap is no longer negative.

use dalembert_collision::{BroadPhase, Pose, World};
use dalembert_system::{Description, Pair};

use super::colliders::poses;
use crate::scales::{ROUNDING, Scales};
use crate::state::{Guards, State};

#[derive(Clone)]
pub(super) struct Gates {
    /// The derived contacts that have an `if`, each with its guard.
    gated: Vec<(usize, usize)>,
    /// By derived contact, and by set.
    contacts: Vec<bool>,
    sets: Vec<bool>,
    /// The pairs that have overlapped ever since their set came on, ascending.
    pairs: Vec<Pair>,
    poses: Vec<f64>,
}

impl Gates {
    /// With all on.
    pub(super) fn new(description: &Description) -> Self {
        let gated = description.contacts.iter().enumerate().filter_map(|(index, it)| Some((index, it.law.gate?)));
        Self {
            gated: gated.collect(),
            contacts: vec![false; description.contacts.len()],
            sets: vec![false; description.collisions.sets.len()],
            pairs: Vec::new(),
            poses: Vec::new(),
        }
    }

    /// By derived contact, whether it is off.
    pub(super) fn contacts_off(&self) -> &[bool] {
        &self.contacts
    }

    #[inline]
    pub(super) fn is_pair_off(&self, pair: Pair) -> bool {
        self.sets[pair.set] || self.pairs.binary_search(&pair).is_ok()
    }

    /// Follows the state, whose guards these are.
    pub(super) fn update(&mut self, state: &State, scales: &Scales, guards: &[f64]) {
        let gaps = Guards::new(state, guards);
        for &(contact, gate) in &self.gated {
            let overlaps = || gaps.gap(contact) < -scales.gap_error(state, contact);
            self.contacts[contact] = guards[gate] < 0.0 || (self.contacts[contact] && overlaps());
        }
        let Some(world) = state.world() else { return };
        for (index, set) in state.description().collisions.sets.iter().enumerate() {
            let is_off = set.law.gate.is_some_and(|gate| guards[gate] < 0.0);
            if std::mem::replace(&mut self.sets[index], is_off) && !is_off {
                self.add_near(state, world, |pair| pair.set == index);
            }
        }
        if !self.pairs.is_empty() {
            poses(state, &mut self.poses);
            self.pairs.retain(|&pair| {
                let members = &state.description().collisions.sets[pair.set].members;
                let both = pair.members.map(|member| Pose::of(&self.poses, members[member].collider));
                world.distance(pair, both) < -ROUNDING * (both[0].origin.length() + both[1].origin.length())
            });
        }
    }

    fn add_near(&mut self, state: &State, world: &World, is_wanted: impl Fn(Pair) -> bool) {
        let mut near = Vec::new();
        poses(state, &mut self.poses);
        BroadPhase::default().near(world, &self.poses, &vec![0.0; self.poses.len()], 0.0, &mut near);
        self.pairs.extend(near.into_iter().map(|pieces| world.pair(pieces)).filter(|&pair| is_wanted(pair)));
        self.pairs.sort_unstable();
        self.pairs.dedup();
    }

    /// The names of the contacts and pairs that are off for themselves, and not with their whole set.
    pub(super) fn names(&self, description: &Description) -> Vec<String> {
        let contacts = description.contacts.iter().zip(&self.contacts).filter(|it| *it.1).map(|it| it.0.name.clone());
        contacts.chain(self.pairs.iter().map(|pair| pair.name(&description.collisions))).collect()
    }

    /// Turns off those that have these names.
    pub(super) fn recall(&mut self, state: &State, names: &[String]) {
        let description = state.description();
        self.gated.iter().for_each(|&(it, _)| self.contacts[it] = names.contains(&description.contacts[it].name));
        if let Some(world) = state.world().filter(|_| !names.is_empty()) {
            self.add_near(state, world, |pair| names.contains(&pair.name(&description.collisions)));
        }
    }
}
