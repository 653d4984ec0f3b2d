//! Leaves elements out of a model that has been read.

use std::collections::BTreeSet;

use dalembert_diagnostic::Diagnostic;

use super::walk::{Visitor, walk};
use crate::{
    text::{quoted, suggest},
    *,
};

const GRAVITY: &str = "gravity";

impl Model {
    /// Takes out the elements and events of these names, or `gravity`. Wherever their forces are used those are zero,
    /// plots lose their columns, and those drawn at them go. It is an error if anything else needs one of their other
    /// channels.
    pub fn leave_out(&mut self, names: &[impl AsRef<str>]) -> Result<(), Diagnostic> {
        BTreeSet::from_iter(names.iter().map(AsRef::as_ref)).into_iter().try_for_each(|name| self.omit(name))
    }

    fn omit(&mut self, name: &str) -> Result<(), Diagnostic> {
        if !self.omissible().any(|known| known == name) {
            let error = Diagnostic::error(format!("{} has no element {} to leave out", self.file(), quoted(name)));
            return Err(error.remedy(match self.omissible().next() {
                _ if self.joints.find(name).is_some() => "a joint cannot be left out: change it in the file".to_owned(),
                Some(_) => suggest(name, "you can leave out", self.omissible()),
                None => "it has no load, spring, constraint, contact, friction, cable, bushing or event".to_owned(),
            }));
        }
        let channels = self.channels().into_iter().filter(|(element, ..)| element == name);
        let own = Vec::from_iter(channels.map(|(element, member, _)| format!("{element}.{member}")));
        let is_its =
            |whole: &str| whole.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
        self.gravity.take_if(|_| name == GRAVITY);
        take(&mut self.loads, name);
        take(&mut self.events, name);
        for event in self.events.items_mut() {
            if let Trigger::After { names, .. } = &mut event.trigger {
                names.retain(|followed| !is_its(followed));
            }
        }
        let mut gap = Gap {
            spring: take(&mut self.springs, name),
            constraint: take(&mut self.constraints, name),
            contact: take(&mut self.contacts, name),
            friction: take(&mut self.frictions, name),
            cable: take(&mut self.cables, name),
            bushing: take(&mut self.bushings, name),
            missed: None,
        };
        walk(self, &mut gap);
        if let Some(span) = gap.missed {
            let error = Diagnostic::error(format!("{} is left out, and this needs it", quoted(name)));
            return Err(error.at(&self.place(span)).remedy("take this out of the file too, or keep the element"));
        }
        let mut stays = |column: &mut Column| match &mut column.extra {
            Some(expr) => {
                gap.expr(expr);
                gap.missed.take().is_none()
            }
            None => !own.contains(&column.name),
        };
        self.plots.0.retain_mut(|Entry { item: plot, .. }| {
            plot.y.retain_mut(&mut stays);
            let never_drawn = plot.at.as_ref().is_some_and(|(names, _)| names.iter().all(|name| is_its(name)));
            stays(&mut plot.x) && !plot.y.is_empty() && !never_drawn
        });
        Ok(())
    }

    /// The constraints of joints are not among them, since a joint is more than those.
    fn omissible(&self) -> impl Iterator<Item = &str> + Clone {
        fn names<T>(list: &List<T>) -> impl Iterator<Item = &str> + Clone {
            list.entries().iter().map(|entry| entry.name.as_str())
        }
        let is_written = |name: &&str| self.names.elements.contains_key(*name) && self.joints.find(name).is_none();
        (names(&self.loads).chain(names(&self.springs)).chain(names(&self.constraints).filter(is_written)))
            .chain(names(&self.contacts).chain(names(&self.frictions)).chain(names(&self.cables)))
            .chain(names(&self.bushings).chain(names(&self.events)).chain(self.gravity.as_ref().map(|_| GRAVITY)))
    }
}

fn take<T>(list: &mut List<T>, name: &str) -> Option<Id<T>> {
    list.find(name).inspect(|id| _ = list.0.remove(id.index()))
}

/// Where an element was. The channels of those after it move up.
struct Gap {
    spring: Option<Id<Spring>>,
    constraint: Option<Id<Constraint>>,
    contact: Option<Id<Contact>>,
    friction: Option<Id<Friction>>,
    cable: Option<Id<Cable>>,
    bushing: Option<Id<Bushing>>,
    /// The first use of one of its channels that is no force.
    missed: Option<Span>,
}

impl Visitor for Gap {
    fn expr(&mut self, expr: &mut Expr) {
        for Node { op, span } in &mut expr.nodes {
            let Op::Channel(channel) = op else { continue };
            let (is_gone, is_force) = match channel {
                Channel::Energy(_) => continue,
                Channel::Spring(id, which) => (close(id, self.spring), *which == SpringChannel::Force),
                Channel::ConstraintForce(id) | Channel::ConstraintComponent(id, _) => {
                    (close(id, self.constraint), true)
                }
                Channel::Contact(id, _, which) => (close(id, self.contact), *which != ContactChannel::Gap),
                Channel::Friction(id, which) => (close(id, self.friction), *which == FrictionChannel::Friction),
                Channel::Cable(id, _, which) => (close(id, self.cable), *which == CableChannel::Tension),
                Channel::PulleyAngle(id, _) => (close(id, self.cable), false),
                Channel::Bushing(id, which) => {
                    (close(id, self.bushing), Bushing::CHANNELS[usize::from(*which)].starts_with(['F', 'M']))
                }
            };
            if is_gone {
                *op = Op::Number(0.0);
                self.missed = self.missed.or((!is_force).then_some(*span));
            }
        }
    }
}

/// Gives `id` its place after the gap has closed. Returns whether it was the one that has gone.
fn close<T>(id: &mut Id<T>, gap: Option<Id<T>>) -> bool {
    let is_gone = gap == Some(*id);
    *id = Id::new(id.index() - usize::from(gap.is_some_and(|gap| gap.index() < id.index())));
    is_gone
}
