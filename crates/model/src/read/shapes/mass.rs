//! The mass, centre and inertia that a body has from its shapes.

use std::collections::HashMap;

use super::{
    moments::Moments,
    term::{Tape, Term},
};
use crate::{
    Dimension, Entry, Expr, Frame, Geometry, Id, Settings, Shape, Span, data::mesh, dependence::Allowed, read::Reader,
};

/// A body whose mass is spread evenly over the shapes of its frame.
pub(in crate::read) struct Spread {
    pub(in crate::read) frame: Id<Frame>,
    /// Without one, the body's mass is given.
    pub(in crate::read) density: Option<Expr>,
    /// Of the key that asks for it.
    pub(in crate::read) span: Span,
}

impl Reader<'_> {
    /// Fills in the bodies that wait for their mass.
    pub(super) fn weigh_bodies(&mut self) {
        // A model's own bodies come before those of its parts.
        let mut bodies: HashMap<Id<Frame>, Vec<usize>> = HashMap::new();
        self.model.bodies.iter().for_each(|(id, body)| bodies.entry(body.frame).or_default().push(id.index()));
        // `with` may have given other faces to the hull of a part.
        for body in 0..self.model.bodies.len() {
            let frame = self.model.bodies.0[body].frame;
            let shapes = Vec::from_iter(self.model.frames[frame].shapes.iter().filter(|shape| shape.gives_mass));
            if let Some(hull) = shapes.iter().find(|shape| matches!(shape.geometry, Geometry::Hull { .. }))
                && bodies[&frame].len() == 1
            {
                self.weigh(
                    body,
                    &Spread { frame, density: hull.density.clone(), span: hull.geometry.first_size().span },
                    true,
                );
            }
        }
        for spread in std::mem::take(&mut self.stock.spreads) {
            if let Some(bodies) = bodies.get(&spread.frame).filter(|_| self.can_spread(&spread)) {
                self.weigh(bodies[0], &spread, false);
            }
        }
    }

    /// A shape that gives mass to a body of a part gives none to a second body on its frame.
    fn can_spread(&mut self, Spread { frame, density, span }: &Spread) -> bool {
        let mut shapes = self.model.frames[*frame].shapes.iter().filter(|shape| !shape.gives_mass);
        let Some(first) = shapes.next() else {
            self.report.error(*span, "there is no shape to spread the mass over", "give the body a `shape`");
            return false;
        };
        if let Some(other) = shapes.find(|shape| (shape.plane, shape.hollow) != (first.plane, first.hollow)) {
            let cause = format!("one density cannot serve both {} and {}", kind(first), kind(other));
            let remedy = "make the shapes all of one kind, or put the others on a child frame with a body of its own";
            self.report.error(other.geometry.first_size().span, cause, remedy);
            return false;
        }
        if let Some(density) = density {
            let dimensions = 3 - i8::from(first.plane) - i8::from(first.hollow);
            self.require(density, "density", Allowed::CONSTANT.of(Dimension::of(1, -dimensions, 0)));
        }
        true
    }

    /// Fills in the body at this index, from the shapes that have given it mass before or else from the others.
    fn weigh(&mut self, body: usize, Spread { frame, density, span }: &Spread, again: bool) {
        let all = std::mem::take(&mut self.model.frames.0[frame.index()].item.shapes);
        let (mut shapes, others): (Vec<Shape>, Vec<Shape>) = all.into_iter().partition(|it| it.gives_mass == again);
        if self.report.errors() == 0 && shapes.iter_mut().all(|shape| self.prepare(shape)) {
            self.spread_over(&shapes, body, density.as_ref(), *span);
        }
        shapes.iter_mut().for_each(|shape| (shape.gives_mass, shape.density) = (true, density.clone()));
        self.model.frames.0[frame.index()].item.shapes = others.into_iter().chain(shapes).collect();
    }

    fn spread_over(&mut self, shapes: &[Shape], body: usize, density: Option<&Expr>, span: Span) {
        let (tape, mut parts) = (Tape::new(span), Vec::new());
        for shape in shapes {
            let before = tape.len();
            parts.push(Moments::of(shape, &tape));
            if !self.afford(tape.len() - before, span) {
                return;
            }
        }
        let (whole, given) = (Moments::union(parts), &self.model.bodies.0[body].mass);
        let mass: Term = density.map_or_else(|| tape.term(given), |density| tape.term(density) * whole.measure);
        let Entry { item, .. } = &mut self.model.bodies.0[body];
        if density.is_some() {
            item.mass = tape.expr(mass);
        }
        item.center = whole.centroid.map(|term| tape.expr(term));
        item.inertia = whole.inertia(mass).map(|term| tape.expr(term));
        let terms = item.inertia.iter().chain(&item.center).chain([&item.mass]).map(|expr| expr.nodes.len()).sum();
        self.afford(terms, span);
    }

    /// Makes a shape ready to give mass, and says whether it can.
    fn prepare(&mut self, shape: &mut Shape) -> bool {
        let (span, errors) = (shape.geometry.first_size().span, self.report.errors());
        match &mut shape.geometry {
            Geometry::Hull { points, faces } => {
                let numbers = Settings::default().numbers(&self.model, &Vec::from_iter(points.iter().flatten()));
                match numbers.map(|numbers| (dalembert_system::convex_hull(numbers.as_chunks().0), numbers)) {
                    Ok((Some(found), _)) => *faces = found,
                    Ok((_, numbers)) if numbers.iter().all(|number| number.is_finite()) => {
                        self.report.error(span, "this hull is flat", "add a point off the plane, or use a `polygon`");
                    }
                    _ => self.report.error(
                        span,
                        "the points of a hull that gives mass must have values before the run starts",
                        "write them with numbers and with parameters that are not guesses, and check that \
                         they are finite",
                    ),
                }
            }
            Geometry::Mesh { mesh, .. } if !shape.hollow => {
                if let Some([x, y, z]) = mesh::leak(mesh).map(|point| point.map(|part| part as f32)) {
                    let cause = format!(
                        "this mesh encloses no volume: it has a hole, or a face that is inside out, at its vertex [{x}, {y}, {z}]"
                    );
                    self.report.error(span, cause, "repair the mesh, make it `hollow`, or give `mass` and `inertia`");
                }
            }
            _ => {}
        }
        self.report.errors() == errors
    }
}

fn kind(shape: &Shape) -> &'static str {
    match (shape.plane, shape.hollow) {
        (true, true) => "a hollow plane shape",
        (true, false) => "a plane shape",
        (false, true) => "a hollow shape in space",
        (false, false) => "a solid shape",
    }
}
