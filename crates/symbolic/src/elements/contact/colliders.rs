//! What is derived for each frame that can touch: its pose, the rows of its twist, and the curves of its profiles.

use dalembert_expr::{Derivative, Expr, Graph, Map};
use dalembert_model::{self as model, Frame, Geometry, Id};
use dalembert_system::{Collider, CollidingShape, PROFILE};

use super::neighbours::Neighbours;
use crate::elements::shape;
use crate::kinematics::{LinkId, WORLD};
use crate::primitives::Rows;
use crate::scope::Scope;
use crate::variables::time;

/// The frame of a collider.
pub(super) struct Carrier {
    pub(super) frame: Id<Frame>,
    /// Whether any set takes its shapes.
    pub(super) uses_shapes: bool,
}

/// Also gives the outputs of `Kernel::Poses`, and those of each `Kernel::Profile`.
pub(super) fn lower(
    scope: &mut Scope,
    rows: &mut Rows,
    carriers: &[Carrier],
) -> (Vec<Collider>, Vec<Expr>, Vec<Vec<Expr>>) {
    let (mut colliders, mut poses, mut profiles) = (Vec::new(), Vec::new(), Profiles::default());
    if carriers.is_empty() {
        return Default::default();
    }
    let neighbours = Neighbours::new(scope);
    for carrier in carriers.iter().take_while(|_| !Graph::is_full()) {
        let (frame, link) = (&scope.model().frames[carrier.frame], scope.link(carrier.frame));
        scope.source().begin(frame);
        let tree = scope.tree();
        poses.extend(tree.position(WORLD, link).0.into_iter().chain(tree.rotation(WORLD, link).entries()));
        let shapes = frame.shapes.iter().filter(|_| carrier.uses_shapes).map(|shape| CollidingShape {
            shape: scope.again(|scope| shape::colliding(scope, shape)),
            curve: if let Geometry::Profile { curve, .. } = &shape.geometry {
                Some(profiles.add(scope, curve))
            } else {
                None
            },
        });
        let shapes = shapes.collect();
        let (rigid_body, joined) = neighbours.of(carrier.frame);
        colliders.push(Collider { twist: twist(scope, rows, link), rigid_body, joined, shapes });
    }
    (colliders, poses, profiles.outputs)
}

/// A row that only a virtual coordinate moves is kept, since its force is part of a reaction load.
fn twist(scope: &mut Scope, rows: &mut Rows, link: LinkId) -> [Option<usize>; 6] {
    let (tree, variables) = scope.kinematics();
    let speeds = [tree.velocity(WORLD, link, variables).0, tree.spin_between(WORLD, link).0];
    let twist = std::array::from_fn(|index| {
        let speed = speeds[index / 3][index % 3];
        (!speed.is_zero()).then(|| rows.speed_row(variables, speed))
    });
    rows.close_full_block();
    twist
}

/// Like curves share a kernel.
#[derive(Default)]
struct Profiles {
    outputs: Vec<Vec<Expr>>,
    numbers: Map<[Expr; 2], usize>,
}

impl Profiles {
    fn add(&mut self, scope: &mut Scope, curve: &[model::Expr; 2]) -> usize {
        let point = curve.each_ref().map(|expr| {
            let value = scope.value(expr);
            let value = scope.real(value);
            scope.frozen().thaw(value)
        });
        *self.numbers.entry(point).or_insert_with(|| {
            let mut along = Derivative::with_respect_to(time());
            let derivatives = std::iter::successors(Some(point), |last| Some(last.map(|part| along.of(part))));
            self.outputs.push(derivatives.take(PROFILE / 2).flatten().collect());
            self.outputs.len() - 1
        })
    }
}
