//! A plane has no edge, though the shape that is drawn for it has. This tells when a contact leans on the difference.

mod outline;

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use self::outline::{Outline, Role, Transform};
use crate::{Description, Diagnostic, Drawing, Pair, Place};

/// A plane of contacts, for which a shape may be drawn. Frames are those of [`Description::frames`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Support {
    /// Its frame.
    pub frame: usize,
    /// One of that frame's axes or its opposite, to the free side.
    pub normal: [f64; 3],
    /// The frame's parent, if the two are fixed to each other.
    pub parent: Option<usize>,
    /// The children that are fixed to the frame, and have shapes.
    pub children: Vec<usize>,
    /// Each of [`Description::contacts`] that is on this plane, and the frame of its point.
    pub contacts: Vec<[usize; 2]>,
    /// Each [set](crate::ContactSet) that has this plane, and its number among the members.
    pub members: Vec<[usize; 2]>,
}

/// How far the shapes that stand for planes extend, with the constants of one run.
#[derive(Clone, Debug, Default)]
pub struct Edges {
    /// For each support.
    outlines: Vec<Vec<Outline>>,
    /// The support of each contact that has an outline, and the frame of its point.
    contacts: HashMap<usize, [usize; 2]>,
    /// Likewise by set and member.
    members: HashMap<[usize; 2], usize>,
}

impl Edges {
    /// `scene` is the output of [`Kernel::Scene`](crate::Kernel::Scene) at any state, here and below.
    pub fn new(description: &Description, constants: &[f64], scene: &[f64]) -> Self {
        let mut drawn: HashMap<usize, Vec<&Drawing>> = HashMap::new();
        for drawing in &description.drawings {
            if let Drawing::Box { frame, .. } | Drawing::Shape { frame, .. } = drawing {
                drawn.entry(*frame).or_default().push(drawing);
            }
        }
        let mut edges = Self::default();
        for (index, support) in description.supports.iter().enumerate() {
            let plane = Transform::of_plane(scene, support.frame, support.normal);
            let relatives = support.parent.iter().map(|&frame| (frame, Role::Parent));
            let relatives = relatives.chain(support.children.iter().map(|&frame| (frame, Role::Child)));
            let outlines = relatives.chain([(support.frame, Role::Own)]).flat_map(|(frame, role)| {
                let (pose, drawings) = (Transform::of_frame(scene, frame), drawn.get(&frame).into_iter().flatten());
                drawings.filter_map(move |drawing| Outline::of(drawing, constants, [pose, plane], role))
            });
            edges.outlines.push(outlines.collect());
            if !edges.outlines[index].is_empty() {
                edges.contacts.extend(support.contacts.iter().map(|&[contact, frame]| (contact, [index, frame])));
                edges.members.extend(support.members.iter().map(|&member| (member, index)));
            }
        }
        edges
    }

    /// Whether no plane has an edge.
    pub fn is_empty(&self) -> bool {
        self.contacts.is_empty() && self.members.is_empty()
    }

    /// Whether the plane of one of [`Description::contacts`] has an edge.
    pub fn bound_contact(&self, contact: usize) -> bool {
        self.contacts.contains_key(&contact)
    }

    /// Whether a pair has a plane with an edge.
    pub fn bound_pair(&self, pair: Pair) -> bool {
        self.members.contains_key(&[pair.set, pair.members[1]])
    }

    /// The warning, if a contact that pushes does so beyond the edge.
    pub fn check_contact(&self, description: &Description, scene: &[f64], contact: usize) -> Option<Diagnostic> {
        let &[support, frame] = self.contacts.get(&contact)?;
        let (contact, point) = (&description.contacts[contact], Transform::of_frame(scene, frame).origin);
        self.is_beyond(description, scene, support, point)
            .then(|| warning(description, support, &contact.name, &contact.place))
    }

    /// Likewise for a pair that pushes at this point of the world.
    pub fn check_pair(
        &self,
        description: &Description,
        scene: &[f64],
        pair: Pair,
        point: [f64; 3],
    ) -> Option<Diagnostic> {
        let (&support, collisions) = (self.members.get(&[pair.set, pair.members[1]])?, &description.collisions);
        self.is_beyond(description, scene, support, point)
            .then(|| warning(description, support, &pair.name(collisions), &collisions.sets[pair.set].place))
    }

    fn is_beyond(&self, description: &Description, scene: &[f64], support: usize, point: [f64; 3]) -> bool {
        let Support { frame, normal, .. } = description.supports[support];
        let [x, y, _] = Transform::of_plane(scene, frame, normal).local(point);
        self.outlines[support].iter().all(|outline| outline.excludes([x, y]))
    }
}

fn warning(description: &Description, support: usize, pair: &str, place: &Place) -> Diagnostic {
    let plane = &description.frames[description.supports[support].frame].name;
    Diagnostic::warning(format!("`{pair}` presses on the plane of `{plane}` beyond the shape that is drawn there"))
        .remedy(
            "a plane has no edge; to give it one, name the frame of the shape under `against`, in place of `planes`",
        )
        .at(place)
}
