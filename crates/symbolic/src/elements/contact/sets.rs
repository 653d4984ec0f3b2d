//! Entries whose points are found at run time. Nothing here is done for each pair, unless an expression names it.

use dalembert_expr::{Expr, Map, Set};
use dalembert_model::{Channel, ContactChannel, ContactGeometry, Frame, Id, Span};
use dalembert_system::{Collisions, ContactSet, Form, Member, Pair, PairChannel, PairQuantity};

use super::colliders::{self, Carrier};
use super::derived;
use super::law::Law;
use crate::primitives::Rows;
use crate::scope::{Scope, Unit};
use crate::variables::pair_channel;

#[derive(Default)]
pub(super) struct Sets {
    collisions: Collisions,
    /// Where each set is written.
    spans: Vec<Span>,
    /// For each collider.
    carriers: Vec<Carrier>,
    numbers: Map<Id<Frame>, usize>,
}

impl Sets {
    /// Gives its index. `radius` is that of its balls, if it has any.
    pub(super) fn add(&mut self, scope: &mut Scope, law: Law, radius: Expr) -> usize {
        let (contact, set) = (&scope.model().contacts[law.id], self.collisions.sets.len());
        let mut ball = || Form::Ball(scope.slot(radius));
        let plane = |planes| Form::Plane(super::normal_numbers(planes));
        let forms = match &contact.geometry {
            ContactGeometry::Planes { planes, .. } => [ball(), plane(planes)],
            ContactGeometry::Spheres { .. } => [ball(); 2],
            ContactGeometry::Shapes { planes, .. } => [Form::Shapes, plane(planes)],
            ContactGeometry::Against { radius: Some(_), .. } => [ball(), Form::Shapes],
            ContactGeometry::Against { .. } | ContactGeometry::Gap { .. } => [Form::Shapes; 2],
        };
        let (frames, has_shapes) = (contact.geometry.members(), forms.contains(&Form::Shapes));
        let split = frames.first.len();
        let member = |(index, frame)| {
            let form = forms[usize::from(index >= split)];
            Member { name: scope.local_name(frame).to_owned(), collider: self.collider(frame, form), form }
        };
        let members = frames.frames().enumerate().map(member).collect();

        for (members, channel) in scope.names().named_channels(law.id) {
            let pair = Pair { set, members: members.map(|member| member as usize) };
            let (value, unit) = match channel {
                // With a formula, it can be differentiated.
                ContactChannel::Gap if !has_shapes => {
                    let gap = derived::gap(scope, &contact.geometry, members, radius);
                    (scope.real(gap), Unit::METRE)
                }
                ContactChannel::Gap => (self.channel(pair, PairQuantity::Gap), Unit::METRE),
                ContactChannel::Force => (self.channel(pair, PairQuantity::Force), Unit::NEWTON),
                ContactChannel::Friction => (self.channel(pair, PairQuantity::Friction), Unit::NEWTON),
            };
            scope.names().define_channel(Channel::Contact(law.id, members, channel), value, unit);
        }
        self.spans.push(contact.span);
        self.collisions.sets.push(ContactSet {
            name: contact.name.clone(),
            members,
            split,
            among_first: frames.among_first,
            spares_neighbours: has_shapes,
            restitution: law.restitution,
            friction: law.friction,
            law: law.pushing,
            place: law.place,
        });
        set
    }

    fn collider(&mut self, frame: Id<Frame>, form: Form) -> usize {
        let number = *self.numbers.entry(frame).or_insert(self.carriers.len());
        if number == self.carriers.len() {
            self.carriers.push(Carrier { frame, uses_shapes: false });
        }
        self.carriers[number].uses_shapes |= form == Form::Shapes;
        number
    }

    fn channel(&mut self, pair: Pair, quantity: PairQuantity) -> Expr {
        self.collisions.channels.push(PairChannel { pair, quantity });
        pair_channel(self.collisions.channels.len() - 1)
    }

    /// Adds the colliders. Also gives the outputs of `Kernel::Poses`, and those of each `Kernel::Profile`.
    pub(super) fn finish(mut self, scope: &mut Scope, rows: &mut Rows) -> (Collisions, Vec<Expr>, Vec<Vec<Expr>>) {
        let (colliders, poses, profiles) = colliders::lower(scope, rows, &self.carriers);
        self.collisions.colliders = colliders;
        for (set, &span) in self.spans.iter().enumerate().filter(|&(set, _)| is_idle(&self.collisions, set)) {
            let name = &self.collisions.sets[set].name;
            let message =
                format!("nothing collides in `{name}`: its frames are fixed to each other, or one joint joins them");
            scope.source().warn(span, message, "to stop a joint, give it `limits`, or write a contact with a `gap`");
        }
        (self.collisions, poses, profiles)
    }
}

/// Whether a set spares all of its pairs. Members that are alike in that are tried once.
fn is_idle(collisions: &Collisions, set: usize) -> bool {
    let ContactSet { members, split, among_first, .. } = &collisions.sets[set];
    let mut seen = Set::default();
    let is_new = |&index: &usize| {
        let collider = &collisions.colliders[members[index].collider];
        seen.insert((index < *split, collider.rigid_body, collider.joined.len()))
    };
    let unlike: Vec<usize> = (0..members.len()).filter(is_new).collect();
    let is_paired =
        |first: usize, second: usize| first < second && first < *split && (*among_first || second >= *split);
    let spares = |first, second| !is_paired(first, second) || collisions.spares(Pair { set, members: [first, second] });
    collisions.sets[set].spares_neighbours
        && unlike.iter().all(|&first| unlike.iter().all(|&second| spares(first, second)))
}
