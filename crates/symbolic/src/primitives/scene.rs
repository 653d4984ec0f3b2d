//! How the mechanism is shown: in pictures, and by `check`.

use dalembert_expr::Expr;
use dalembert_system::{Description, Drawing, Frame, Note};

use crate::kinematics::WORLD;
use crate::scope::Scope;

/// An origin and a rotation.
const VALUES_IN_A_POSE: usize = 12;

#[derive(Default)]
pub(crate) struct Scene {
    frames: Vec<Frame>,
    drawings: Vec<Drawing>,
    notes: Vec<Note>,
    /// The values that follow the frames' poses.
    values: Vec<Expr>,
}

impl Scene {
    /// Every frame must be added before any value is shown.
    pub(crate) fn add_frame(&mut self, frame: Frame) {
        self.frames.push(frame);
    }

    pub(crate) fn draw(&mut self, drawing: Drawing) {
        self.drawings.push(drawing);
    }

    pub(crate) fn note(&mut self, text: String, column: Option<usize>) {
        self.notes.push(Note { text, column });
    }

    /// The index in the scene of the first of these values.
    pub(crate) fn show(&mut self, values: &[Expr]) -> usize {
        self.values.extend(values);
        VALUES_IN_A_POSE * self.frames.len() + self.values.len() - values.len()
    }

    /// Gives the outputs of the kernel.
    pub(crate) fn finish(self, scope: &mut Scope, description: &mut Description) -> Vec<Expr> {
        (description.frames, description.drawings, description.notes) = (self.frames, self.drawings, self.notes);
        let mut outputs = Vec::new();
        for (frame, _) in scope.model().frames.iter() {
            let (link, tree) = (scope.link(frame), scope.tree());
            outputs.extend(tree.position(WORLD, link).0.into_iter().chain(tree.rotation(WORLD, link).entries()));
        }
        outputs.extend(self.values);
        outputs
    }
}
