//! The shapes that contacts name, once the whole model is known: the holder of a part may still give it shapes.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use super::Reader;
use crate::{Contact, ContactGeometry, Entry, Frame, Geometry, Id, Mesh, Model, Span, data::hull, text::quoted};

impl Reader<'_> {
    /// Checks that they can collide, and gives each mesh its hull.
    pub(super) fn prepare_collisions(&mut self) {
        let (mut frames, mut seen) = (Vec::new(), HashSet::new());
        for contact in self.model.contacts.entries() {
            for frame in contact.geometry.shaped_frames().filter(|&frame| seen.insert(frame)) {
                frames.push(frame);
                if self.model.frames[frame].shapes.is_empty() && !self.report.is_full() {
                    let (cause, remedy) = shapeless(&self.model, contact, frame);
                    self.report.error(contact.span, cause, remedy);
                }
            }
            if let Some([flat, solid]) = unlike(&self.model, &contact.geometry) {
                let [name, flat, solid] =
                    [&contact.name, &self.model.frames[flat].name, &self.model.frames[solid].name].map(|it| quoted(it));
                let cause = format!("{name} pairs a plane shape of {flat} with a shape in space of {solid}");
                let remedy = "make both plane (`circle`, `box: [w, h]`), or both solid (`sphere`, `box: [w, h, d]`)";
                self.report.error(contact.span, cause, remedy);
            }
        }
        let mut hulls: HashMap<*const Mesh, Option<Arc<Mesh>>> = HashMap::new();
        for frame in frames {
            let mut shapes = std::mem::take(&mut self.model.frames.0[frame.index()].item.shapes);
            for shape in &mut shapes {
                if let Geometry::Mesh { mesh, scale, hull } = &mut shape.geometry {
                    *hull =
                        hulls.entry(Arc::as_ptr(mesh)).or_insert_with(|| self.hull(mesh, frame, scale.span)).clone();
                }
            }
            self.model.frames.0[frame.index()].item.shapes = shapes;
        }
    }

    fn hull(&mut self, mesh: &Mesh, frame: Id<Frame>, span: Span) -> Option<Arc<Mesh>> {
        let hull = hull::of(mesh).map_err(|error| self.report.add(span, error)).ok()?;
        if let Some(difference) = hull::difference(mesh, &hull) {
            let name = quoted(&self.model.frames[frame].name);
            let cause = format!("the mesh of {name} collides as its convex hull, which has {difference}");
            self.report.warning(span, cause, "if its hollows matter, list several convex shapes in its place");
        }
        Some(Arc::new(hull))
    }
}

fn shapeless(model: &Model, contact: &Entry<Contact>, frame: Id<Frame>) -> (String, &'static str) {
    let cause = format!(
        "{} has no shape, so it cannot collide in {}",
        quoted(&model.frames[frame].name),
        quoted(&contact.name)
    );
    match frame == Frame::WORLD {
        true => (cause, "for a floor, write `planes: [world]`; for an obstacle, add a frame with a `shape`"),
        false => (cause, "give it a `shape`, or list it under `points`; the shapes of its child frames do not count"),
    }
}

/// A frame with a plane shape, and another that is paired with it and has a shape in space.
fn unlike(model: &Model, geometry: &ContactGeometry) -> Option<[Id<Frame>; 2]> {
    let sides = match geometry {
        ContactGeometry::Shapes { shapes, .. } => [shapes, shapes],
        ContactGeometry::Against { first, radius: None, against } => [first, against],
        _ => return None,
    };
    // Two of each kind are enough to find two that differ.
    let some = |side: usize, plane: bool| {
        let has = move |frame: &Id<Frame>| model.frames[*frame].shapes.iter().any(|shape| shape.plane == plane);
        sides[side].iter().copied().filter(has).take(2)
    };
    let mut pairs = [0, 1]
        .into_iter()
        .flat_map(|side| some(side, true).flat_map(move |a| some(1 - side, false).map(move |b| [a, b])));
    pairs.find(|[flat, solid]| flat != solid)
}
