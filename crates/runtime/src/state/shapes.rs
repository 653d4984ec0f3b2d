//! The shapes that collide, with the sizes that the constants give them.

use std::sync::Arc;

use dalembert_collision::World;
use dalembert_system::{Diagnostic, Form, Geometry, Shape, Slot, System};

#[derive(Clone)]
pub(crate) struct Shapes {
    world: Result<Arc<World>, Vec<Diagnostic>>,
    /// The constants that they depend on.
    slots: Arc<[Slot]>,
}

impl Shapes {
    /// None in a model that finds no contact points at run time.
    pub(super) fn new(system: &Arc<System>, constants: &[f64]) -> Option<Self> {
        let collisions = Some(&system.description.collisions).filter(|it| !it.is_empty())?;
        let members = collisions.sets.iter().flat_map(|set| &set.members);
        let radii = members.filter_map(|member| if let Form::Ball(radius) = member.form { Some(radius) } else { None });
        let shapes = collisions.colliders.iter().flat_map(|collider| &collider.shapes);
        let mut slots: Vec<Slot> = shapes.flat_map(|it| slots(&it.shape)).chain(radii).collect();
        slots.sort_unstable();
        slots.dedup();
        Some(Self { world: World::new(system, constants).map(Arc::new), slots: slots.into() })
    }

    pub(crate) fn world(&self) -> Result<&Arc<World>, &[Diagnostic]> {
        self.world.as_ref().map_err(Vec::as_slice)
    }

    pub(crate) fn depend_on(&self, is_changed: impl Fn(Slot) -> bool) -> bool {
        self.slots.iter().copied().any(is_changed)
    }
}

fn slots(shape: &Shape) -> Vec<Slot> {
    let sizes = match &shape.geometry {
        Geometry::Ball { radius: size } | Geometry::Mesh { scale: size, .. } => vec![*size],
        Geometry::Ellipsoid { radii: sizes } | Geometry::Box { size: sizes } => sizes.to_vec(),
        Geometry::Capsule { radius, ends } | Geometry::Cylinder { radius, ends } => {
            [ends.as_flattened(), &[*radius]].concat()
        }
        Geometry::Polygon { corners: points } | Geometry::Profile { points } => points.as_flattened().to_vec(),
        Geometry::Hull { points, .. } => points.as_flattened().to_vec(),
    };
    [&sizes, &shape.origin[..], shape.axes.as_flattened()].concat()
}
