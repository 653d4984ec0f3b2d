//! `contacts`: an entry has rows derived for each of its pairs, or is a set whose points the runtime finds.

mod colliders;
mod derived;
mod families;
mod law;
mod neighbours;
mod sets;
mod supports;

use dalembert_expr::{Expr, Map};
use dalembert_model::{self as model, ContactGeometry, Entry, Frame, Id, Method, Planes};
use dalembert_system::{After, Collisions, Drawing, Requirement::*, Support};

pub(crate) use self::families::families;
use self::law::Law;
use self::sets::Sets;
use self::supports::Pairs;
use crate::primitives::{Guards, Rows, Scene};
use crate::scope::Scope;
use crate::variables::pair_channel;
use crate::vector::Vec3;

/// If the points, planes and spheres of a model make more pairs than this in all, none of them is derived.
const MOST_DERIVED_PAIRS: usize = 64;

/// What the contacts come to, beside their rows.
pub(crate) struct Contacts {
    pub(crate) collisions: Collisions,
    pub(crate) supports: Vec<Support>,
    /// The outputs of `Kernel::Poses`.
    pub(crate) poses: Vec<Expr>,
    /// Those of each `Kernel::Profile`.
    pub(crate) profiles: Vec<Vec<Expr>>,
    /// What compliant contacts store. The runtime works it out, and applies their forces itself.
    pub(crate) energy: Expr,
    /// The guard of each contact that has an `if`.
    pub(crate) gates: Vec<(Id<model::Contact>, usize)>,
    /// By the name of each entry that has pairs, what stands for all of them in the log.
    logged: Map<String, (Vec<String>, Option<usize>)>,
}

impl Contacts {
    /// The entries of the log that these names stand for.
    pub(super) fn after(&self, names: &[String], kind: &str) -> After {
        let whole = names.first().and_then(|name| self.logged.get(name)).cloned();
        let (names, set) = whole.unwrap_or_else(|| (names.to_vec(), None));
        After { kind: kind.to_owned(), names, set }
    }

    /// Gives each gate its value, once the definitions that use gaps are known.
    pub(super) fn close_gates(&self, scope: &mut Scope, guards: &mut Guards) {
        for &(id, guard) in &self.gates {
            guards.fill(guard, law::gate(scope, &scope.model().contacts[id]));
        }
    }
}

pub(super) fn lower(scope: &mut Scope, rows: &mut Rows, guards: &mut Guards, scene: &mut Scene) -> Contacts {
    let model = scope.model();
    let is_simple =
        |it: &ContactGeometry| matches!(it, ContactGeometry::Planes { .. } | ContactGeometry::Spheres { .. });
    let simple = model.contacts.entries().iter().filter(|contact| is_simple(&contact.geometry));
    let are_few = simple.map(|contact| contact.geometry.members().pair_count()).sum::<usize>() <= MOST_DERIVED_PAIRS;
    // Time-stepping is for piles, and is quicker with points than with rows.
    let are_derived = are_few && model.simulation.method != Method::Stepping;
    let (mut sets, mut gates, mut logged) = (Sets::default(), Vec::new(), Map::default());
    let mut entries = Vec::new();
    for (id, contact) in model.contacts.iter() {
        scope.source().begin(contact);
        let law = Law::new(scope, guards, id);
        gates.extend(law.pushing.gate.map(|guard| (id, guard)));
        if let ContactGeometry::Gap { gap, slip } = &contact.geometry {
            derived::written_gap(scope, rows, guards, &law, gap, slip);
            continue;
        }
        let radius = balls_and_walls(scope, scene, contact);
        let (pairs, names) = if are_derived && is_simple(&contact.geometry) {
            (Pairs::Derived(rows.contact_count()), (derived::pairs(scope, rows, guards, scene, &law, radius), None))
        } else {
            let set = sets.add(scope, law, radius);
            (Pairs::Set(set), (Vec::new(), Some(set)))
        };
        entries.push((&contact.geometry, pairs));
        logged.insert(contact.name.clone(), names);
    }
    rows.close_block();
    let (collisions, poses, profiles) = sets.finish(scope, rows);
    rows.close_block();
    let is_compliant = |it: &Entry<model::Contact>| matches!(it.law, model::ContactLaw::Compliant { .. });
    let stores_energy = model.contacts.entries().iter().any(is_compliant);
    let energy = if stores_energy { pair_channel(collisions.channels.len()) } else { Expr::ZERO };
    Contacts { collisions, supports: supports::find(scope, &entries), poses, profiles, energy, gates, logged }
}

/// Draws what touches but is no shape, and gives the radius of the balls.
fn balls_and_walls(scope: &mut Scope, scene: &mut Scene, contact: &Entry<model::Contact>) -> Expr {
    let radius = match &contact.geometry {
        ContactGeometry::Spheres { radius, .. } => Some(scope.constant(radius, Positive, "radius")),
        ContactGeometry::Planes { radius, .. } | ContactGeometry::Against { radius: Some(radius), .. } => {
            Some(scope.constant(radius, NotNegative, "radius"))
        }
        _ => None,
    };
    if let Some(radius) = radius.map(|radius| scope.slot(radius)) {
        let draw = |frame: &Id<Frame>| scene.draw(Drawing::Ball { frame: frame.index(), radius });
        contact.geometry.members().first.iter().for_each(draw);
    }
    if let ContactGeometry::Planes { planes, .. } | ContactGeometry::Shapes { planes, .. } = &contact.geometry {
        let normal = normal_numbers(planes);
        planes.frames.iter().for_each(|plane| scene.draw(Drawing::Wall { frame: plane.index(), normal }));
    }
    radius.unwrap_or_default()
}

fn normal(planes: &Planes) -> Vec3 {
    Vec3::unit(planes.normal as usize).map(|part| part.negated_if(planes.flipped))
}

fn normal_numbers(planes: &Planes) -> [f64; 3] {
    normal(planes).0.map(|part| part.as_constant().unwrap_or_default())
}
