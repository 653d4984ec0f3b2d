//! What pictures show of the frames.

use dalembert_model::{Frame, Shape};
use dalembert_system::{self as system, Drawing, Requirement::*};

use crate::primitives::Scene;
use crate::scope::Scope;

/// Names the frames and their shapes, for pictures.
pub(super) fn describe(scope: &mut Scope, scene: &mut Scene) {
    for (id, frame) in scope.model().frames.iter() {
        scope.source().begin(frame);
        let offset = scope.vector(&frame.translate);
        let rigid = scope.variables().real_vector(offset).is_fixed();
        let parent = (id != Frame::WORLD).then_some(frame.parent.index());
        scene.add_frame(system::Frame { name: frame.name.clone(), parent, rigid });
        let drawing = match frame.shapes.first() {
            None => continue,
            Some(Shape::Box(size)) => {
                let size = scope.constant_vector(size, NotNegative, "size of the box");
                Drawing::Box { frame: id.index(), size: scope.slots(size) }
            }
            Some(Shape::Circle(radius)) => {
                let radius = scope.constant(radius, NotNegative, "radius of the circle");
                Drawing::Circle { frame: id.index(), radius: scope.slot(radius) }
            }
        };
        scene.draw(drawing);
    }
}
