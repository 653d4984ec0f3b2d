//! Visits every expression, reference and place in what a part gives to the model that holds it.

use crate::*;

pub(super) trait Visitor {
    fn expr(&mut self, expr: &mut Expr);

    fn frame(&mut self, _: &mut Id<Frame>) {}

    fn coordinate(&mut self, _: &mut Id<Coordinate>) {}

    fn state(&mut self, _: &mut Id<State>) {}

    fn span(&mut self, _: &mut Span) {}

    fn name(&mut self, _: &mut String) {}

    /// Visits what cannot vary in time: the value of a key, which is named, or else a start.
    fn fixed(&mut self, _: Option<&'static str>, visit: impl FnOnce(&mut Self)) {
        visit(self);
    }

    fn constants<'e>(&mut self, what: &'static str, exprs: impl IntoIterator<Item = &'e mut Expr>) {
        self.fixed(Some(what), |v| v.exprs(exprs));
    }

    fn exprs<'e>(&mut self, exprs: impl IntoIterator<Item = &'e mut Expr>) {
        exprs.into_iter().for_each(|expr| self.expr(expr));
    }

    fn frames<'e>(&mut self, frames: impl IntoIterator<Item = &'e mut Id<Frame>>) {
        frames.into_iter().for_each(|frame| self.frame(frame));
    }
}

/// Gravity, the simulation's settings, the view and plots are left out, since they give way to the outer model's.
pub(super) fn walk<V: Visitor>(model: &mut Model, v: &mut V) {
    section(&mut model.parameters, v, |v, parameter| v.fixed(None, |v| v.expr(&mut parameter.value)));
    section(&mut model.definitions, v, |v, definition| v.expr(&mut definition.value));
    section(&mut model.coordinates, v, |v, it| v.fixed(None, |v| coordinate(v, it)));
    section(&mut model.states, v, |v, state| {
        v.fixed(None, |v| v.expr(&mut state.initial));
        v.exprs(&mut state.rate);
    });
    section(&mut model.frames, v, frame);
    section(&mut model.bodies, v, |v, Body { frame, mass, inertia, center }| {
        v.frame(frame);
        v.constants("a body's mass, inertia or centre", [mass].into_iter().chain(inertia).chain(center));
    });
    section(&mut model.joints, v, |v, Joint { kind: _, frames, at, axis, coordinates }| {
        v.frames(frames);
        v.constants("a joint's place or axis", at.iter_mut().flatten().chain(axis));
        coordinates.iter_mut().for_each(|id| v.coordinate(id));
    });
    section(&mut model.loads, v, load);
    section(&mut model.springs, v, spring);
    section(&mut model.constraints, v, constraint);
    section(&mut model.contacts, v, contact);
    section(&mut model.frictions, v, friction);
    section(&mut model.cables, v, cable);
    section(&mut model.bushings, v, bushing);
    section(&mut model.tables, v, |v, table| v.constants("a table's point", table.formulas.iter_mut().flatten()));
    section(&mut model.events, v, event);
    v.exprs([&mut model.kinetic_energy, &mut model.potential_energy, &mut model.lagrangian].into_iter().flatten());
    v.exprs(model.targets.iter_mut().map(|target| &mut target.residual));
    v.constants("the range of a repetition", model.ranges.iter_mut().map(|(name, _)| name));
}

fn section<T, V: Visitor>(list: &mut List<T>, v: &mut V, content: fn(&mut V, &mut T)) {
    for Entry { name, span, item } in &mut list.0 {
        v.name(name);
        v.span(span);
        content(v, item);
    }
}

pub(super) fn turns(v: &mut impl Visitor, turns: &mut [Turn]) {
    for turn in turns {
        match turn {
            Turn::Axis(_, angle) => v.expr(angle),
            Turn::Direction { axis, angle } => v.exprs(axis.iter_mut().chain([angle])),
            Turn::Orientation(id) | Turn::Inverse(id) => v.coordinate(id),
        }
    }
}

fn coordinate(v: &mut impl Visitor, coordinate: &mut Coordinate) {
    match coordinate {
        Coordinate::Scalar { initial, guess: _, rate } => v.exprs([initial].into_iter().chain(rate)),
        Coordinate::Orientation { initial, guess: _, rate } => {
            turns(v, initial);
            v.exprs(rate.iter_mut().flatten());
        }
    }
}

fn frame(v: &mut impl Visitor, Frame { parent, translate, rotate, shapes, kind: _ }: &mut Frame) {
    v.frame(parent);
    v.exprs(translate);
    v.constants("a shape's size or place", shapes.iter_mut().flat_map(Shape::expressions_mut));
    turns(v, rotate);
}

fn load(v: &mut impl Visitor, load: &mut Load) {
    match load {
        Load::Frame { frame, force, torque, axes } => {
            v.frames([frame, axes]);
            v.exprs(force.iter_mut().chain(torque));
        }
        Load::Coordinate { coordinate, force } => {
            v.coordinate(coordinate);
            v.expr(force);
        }
    }
}

fn spring(v: &mut impl Visitor, Spring { geometry, stiffness, damping, force }: &mut Spring) {
    match geometry {
        SpringGeometry::Frames { frames, length } => {
            v.frames(frames);
            v.expr(length);
        }
        SpringGeometry::Extension(extension) => v.expr(extension),
    }
    v.constants("a spring's stiffness or damping", [stiffness, damping]);
    v.exprs(force);
}

fn constraint(v: &mut impl Visitor, constraint: &mut Constraint) {
    match constraint {
        Constraint::Equation(equation) => v.expr(&mut equation.residual),
        Constraint::Coincide(frames) | Constraint::Weld(frames) => v.frames(frames),
        Constraint::NoSlip { frames, at } => v.frames(frames.iter_mut().chain([at])),
    }
}

fn contact(v: &mut impl Visitor, Contact { geometry, restitution, friction, law, conditions }: &mut Contact) {
    match geometry {
        ContactGeometry::Planes { points, planes, radius } => {
            v.frames(points.iter_mut().chain(&mut planes.frames));
            v.constants("a radius", [radius]);
        }
        ContactGeometry::Spheres { spheres, radius } => {
            v.frames(spheres);
            v.constants("a radius", [radius]);
        }
        ContactGeometry::Shapes { shapes, planes } => v.frames(shapes.iter_mut().chain(&mut planes.frames)),
        ContactGeometry::Against { first, radius, against } => {
            v.frames(first.iter_mut().chain(against));
            v.constants("a radius", radius);
        }
        ContactGeometry::Gap { gap, slip } => v.exprs(slip.iter_mut().chain([gap])),
    }
    if let ContactLaw::Compliant { stiffness, exponent, damping } = law {
        v.constants("a contact's stiffness, exponent or damping", [stiffness, exponent, damping]);
    }
    v.constants("a contact's restitution or friction", [restitution].into_iter().chain(friction));
    v.exprs(conditions.iter_mut().map(|it| &mut it.margin));
}

fn friction(v: &mut impl Visitor, friction: &mut Friction) {
    let Friction { site, coulomb, breakaway, breakaway_velocity, viscous, normal_force, extra_normal_force, law: _ } =
        friction;
    match site {
        FrictionSite::Rail { frame, along } => v.frames([frame, along]),
        FrictionSite::Coordinate(id) => v.coordinate(id),
    }
    v.constants("a coefficient of friction", [coulomb, breakaway, breakaway_velocity, viscous]);
    v.exprs([extra_normal_force].into_iter().chain(normal_force));
}

fn cable(v: &mut impl Visitor, Cable { path, lengths, stiffness, damping, restitution }: &mut Cable) {
    for Station { frame, kind, span } in path {
        v.frame(frame);
        v.span(span);
        if let StationKind::Winch { radius, .. } | StationKind::Pulley { radius, .. } = kind {
            v.constants("a radius", [radius]);
        }
    }
    v.exprs(lengths.iter_mut().flatten());
    v.constants("a cable's stiffness, damping or restitution", stiffness.iter_mut().chain([damping, restitution]));
}

fn bushing(v: &mut impl Visitor, Bushing { frames, axes, properties: _, coupling: _ }: &mut Bushing) {
    v.frames(frames);
    for axis in axes {
        v.exprs([&mut axis.displacement_offset, &mut axis.velocity_offset, &mut axis.force_offset]);
        v.constants("a bushing's scale", [&mut axis.displacement_scale, &mut axis.velocity_scale]);
        v.constants("a bushing's stiffness or damping", [&mut axis.stiffness_scale, &mut axis.damping_scale]);
    }
}

fn event(v: &mut impl Visitor, Event { trigger, conditions, set, stop: _ }: &mut Event) {
    match trigger {
        Trigger::When(when, _) => v.expr(when),
        Trigger::Every(period) => v.constants("an event's period", [period]),
        Trigger::After { names, kind: _ } => names.iter_mut().for_each(|name| v.name(name)),
    }
    v.exprs(conditions.iter_mut().map(|comparison| &mut comparison.margin));
    for (variable, value) in set {
        match variable {
            Variable::Coordinate(id) | Variable::Rate(id) | Variable::OrientationRate(id, _) => v.coordinate(id),
            Variable::State(id) => v.state(id),
        }
        v.expr(value);
    }
}
