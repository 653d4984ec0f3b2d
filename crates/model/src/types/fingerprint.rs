//! A hash of each entry that affects the motion, so that a saved state can say how two models differ.
//!
//! Expressions are hashed as parsed and refer to entries by name, so layout, comments, order and written defaults make
//! no difference. The hash is 64-bit FNV-1a, which unlike the standard library's is the same in every release.

use std::{
    collections::HashSet,
    fmt::{self, Write},
};

use crate::*;

impl Model {
    /// A path such as `bodies.bob`, and a hash of that entry's content, data files included; sorted by path.
    /// Descriptions, shapes that do not collide, plots, `view`, `simulation`, and values that only results use are
    /// left out.
    pub fn fingerprints(&self) -> Vec<(String, u64)> {
        let mut hasher = Hasher { model: self, hash: 0, all: Vec::new(), reached: HashSet::new(), pending: Vec::new() };
        hasher
            .section("parameters", &self.parameters, |h, parameter| _ = h.expr(&parameter.value).tag(parameter.guess));
        hasher.section("coordinates", &self.coordinates, Hasher::coordinate);
        hasher.section("states", &self.states, |h, state| _ = h.expr(&state.initial).exprs(&state.rate));
        hasher.section("frames", &self.frames, |h, frame| {
            _ = h.frames(&[frame.parent]).exprs(&frame.translate).turns(&frame.rotate)
        });
        hasher
            .section("bodies", &self.bodies, |h, body| _ = h.expr(&body.mass).exprs(&body.inertia).exprs(&body.center));
        hasher.section("loads", &self.loads, Hasher::load);
        hasher.section("springs", &self.springs, Hasher::spring);
        hasher.section("constraints", &self.constraints, Hasher::constraint);
        hasher.section("contacts", &self.contacts, Hasher::contact);
        let colliding = self.contacts.entries().iter().flat_map(|contact| contact.geometry.shaped_frames());
        for frame in HashSet::<Id<Frame>>::from_iter(colliding).into_iter().map(|id| &self.frames[id]) {
            hasher.entry(format!("shapes.{}", frame.name), |h| frame.shapes.iter().for_each(|shape| h.shape(shape)));
        }
        hasher.section("frictions", &self.frictions, Hasher::friction);
        hasher.section("cables", &self.cables, Hasher::cable);
        hasher.section("bushings", &self.bushings, Hasher::bushing);
        hasher.section("events", &self.events, Hasher::event);
        hasher.lone("gravity", self.gravity.iter().flatten().collect());
        hasher.lone("kinetic_energy", self.kinetic_energy.iter().collect());
        hasher.lone("potential_energy", self.potential_energy.iter().collect());
        hasher.lone("lagrangian", self.lagrangian.iter().collect());
        hasher.lone("targets", self.targets.iter().map(|target| &target.residual).collect());
        hasher.helpers();
        hasher.all.retain(|(path, _)| path != "frames.world");
        hasher.all.sort();
        hasher.all
    }
}

/// What counts only if the dynamics use it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Helper {
    Definition(Id<Definition>),
    Table(Id<Table>),
}

struct Hasher<'m> {
    model: &'m Model,
    hash: u64,
    all: Vec<(String, u64)>,
    reached: HashSet<Helper>,
    pending: Vec<Helper>,
}

impl Write for Hasher<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.bytes(text.as_bytes());
        Ok(())
    }
}

impl Hasher<'_> {
    fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.hash = bytes.iter().fold(self.hash, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
        self
    }

    fn name(&mut self, name: &str) -> &mut Self {
        self.bytes(name.as_bytes()).bytes(b"\0")
    }

    /// For flags, counts and variants without data, whose names are their text.
    fn tag(&mut self, value: impl fmt::Debug) -> &mut Self {
        _ = write!(self, "{value:?}\0");
        self
    }

    fn numbers(&mut self, numbers: &[f64]) -> &mut Self {
        // Adding 0 makes −0 into 0.
        numbers.iter().fold(self.tag(numbers.len()), |h, number| h.bytes(&(number + 0.0).to_le_bytes()))
    }

    fn entry(&mut self, path: String, content: impl FnOnce(&mut Self)) {
        self.hash = 0xcbf2_9ce4_8422_2325;
        content(self);
        self.all.push((path, self.hash));
    }

    fn section<T>(&mut self, section: &str, list: &List<T>, content: impl Fn(&mut Self, &T)) {
        for entry in list.entries() {
            self.entry(format!("{section}.{}", entry.name), |h| content(h, entry));
        }
    }

    fn lone(&mut self, key: &str, exprs: Vec<&Expr>) {
        if !exprs.is_empty() {
            self.entry(key.to_owned(), |h| _ = h.exprs(exprs));
        }
    }

    fn helpers(&mut self) {
        let model = self.model;
        while let Some(helper) = self.pending.pop() {
            match helper {
                Helper::Definition(id) => {
                    let section = if model.outputs.binary_search_by_key(&id.index(), |it| it.index()).is_ok() {
                        "outputs"
                    } else {
                        "definitions"
                    };
                    self.entry(format!("{section}.{}", model.definitions[id].name), |h| {
                        _ = h.expr(&model.definitions[id].value)
                    });
                }
                Helper::Table(id) => {
                    let table = &model.tables[id];
                    self.entry(format!("tables.{}", table.name), |h| {
                        _ = h.numbers(table.points.as_flattened()).tag(table.interpolation).tag(table.beyond)
                    });
                }
            }
        }
    }

    fn reach(&mut self, helper: Helper) -> &mut Self {
        if self.reached.insert(helper) {
            self.pending.push(helper);
        }
        self
    }

    fn frames(&mut self, frames: &[Id<Frame>]) -> &mut Self {
        let model = self.model;
        frames.iter().fold(self.tag(frames.len()), |h, &frame| h.name(&model.frames[frame].name))
    }

    fn coordinate_name(&mut self, id: Id<Coordinate>) -> &mut Self {
        self.name(&self.model.coordinates[id].name)
    }

    fn exprs<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> &mut Self {
        exprs.into_iter().fold(self, Self::expr).name("]")
    }

    /// The nodes are in postfix order, so operands need no mention unless some are shared.
    fn expr(&mut self, expr: &Expr) -> &mut Self {
        let model = self.model;
        for node in &expr.nodes {
            match node.op {
                Op::Number(value) | Op::Quantity(value, _) => self.numbers(&[value]),
                Op::Time => self.name("t"),
                Op::Parameter(id) => self.name(&model.parameters[id].name),
                Op::Coordinate(id) => self.coordinate_name(id),
                Op::Quaternion(id, index) => self.coordinate_name(id).name(".q").tag(index),
                Op::OrientationRate(id, axis) => self.coordinate_name(id).name(".w").tag(axis),
                Op::State(id) => self.name(&model.states[id].name),
                Op::Definition(id) => self.reach(Helper::Definition(id)).name(&model.definitions[id].name),
                Op::Position { frame, axis, seen_from } => self.frames(&[frame, seen_from]).tag(axis),
                Op::Rotation { frame, row, column, seen_from } => self.frames(&[frame, seen_from]).tag((row, column)),
                Op::AngularVelocity(frame, axis) => self.frames(&[frame]).name(".w").tag(axis),
                Op::ReactionForce(frame, axis) => self.frames(&[frame]).name(".f").tag(axis),
                Op::ReactionMoment(frame, axis) => self.frames(&[frame]).name(".m").tag(axis),
                Op::Distance(from, to) => self.frames(&[from, to]).name("distance("),
                Op::Channel(Channel::Spring(id, channel)) => self.name(&model.springs[id].name).name(channel.name()),
                Op::Channel(_) => self.name(model.text(node.span)),
                Op::Table(id, _) => self.reach(Helper::Table(id)).name(&model.tables[id].name).name("("),
                Op::Der(_) => self.name("der("),
                Op::AtDesign(_) => self.name("design("),
                Op::Diff(..) => self.name("diff("),
                Op::PotentialSlope(id) => self.coordinate_name(id).name("diff(energy.potential"),
                Op::Momentum(id) => self.coordinate_name(id).name("momentum("),
                Op::Unary(function, _) => self.tag(function).name("("),
                Op::Binary(function, ..) => self.tag(function).name("("),
            };
        }
        let operands = || expr.nodes.iter().flat_map(|node| node.op.operands());
        if operands().count() >= expr.nodes.len() {
            operands().for_each(|operand| _ = self.tag(operand.index()));
        }
        self.name(";")
    }

    fn turns(&mut self, turns: &[Turn]) -> &mut Self {
        turns.iter().fold(self, |h, turn| match turn {
            Turn::Axis(axis, angle) => h.tag(axis).expr(angle),
            Turn::Direction { axis, angle } => h.exprs(axis).expr(angle),
            Turn::Orientation(id) => h.coordinate_name(*id),
            Turn::Inverse(id) => h.coordinate_name(*id).name("inverse"),
        })
    }

    fn coordinate(&mut self, coordinate: &Coordinate) {
        match coordinate {
            Coordinate::Scalar { initial, guess, rate } => self.expr(initial).tag(guess).exprs(rate),
            Coordinate::Orientation { initial, guess, rate } => {
                self.name("orientation").turns(initial).tag(guess).exprs(rate.iter().flatten())
            }
        };
    }

    fn load(&mut self, load: &Load) {
        match load {
            Load::Frame { frame, force, torque, axes } => self.frames(&[*frame, *axes]).exprs(force).exprs(torque),
            Load::Coordinate { coordinate, force } => self.coordinate_name(*coordinate).expr(force),
        };
    }

    fn spring(&mut self, Spring { geometry, stiffness, damping, force }: &Spring) {
        match geometry {
            SpringGeometry::Frames { frames, length } => self.frames(frames).expr(length),
            SpringGeometry::Extension(extension) => self.expr(extension),
        };
        self.exprs([stiffness, damping]).exprs(force);
    }

    fn constraint(&mut self, constraint: &Constraint) {
        match constraint {
            Constraint::Equation(equation) => self.expr(&equation.residual),
            Constraint::Coincide(frames) => self.frames(frames),
            Constraint::Weld(frames) => self.frames(frames).name("weld"),
            Constraint::NoSlip { frames, at } => self.frames(frames).frames(&[*at]),
        };
    }

    fn planes(&mut self, Planes { frames, normal, flipped }: &Planes) -> &mut Self {
        self.frames(frames).tag(normal).tag(flipped)
    }

    fn conditions(&mut self, conditions: &[Comparison]) {
        conditions.iter().fold(self, |h, comparison| h.expr(&comparison.margin).tag(comparison.strict));
    }

    fn contact(&mut self, Contact { geometry, restitution, friction, law, conditions }: &Contact) {
        match geometry {
            ContactGeometry::Planes { points, planes, radius } => self.frames(points).planes(planes).expr(radius),
            ContactGeometry::Spheres { spheres, radius } => self.frames(spheres).expr(radius),
            ContactGeometry::Shapes { shapes, planes } => self.name("shapes").frames(shapes).planes(planes),
            ContactGeometry::Against { first, radius, against } => {
                self.name("against").frames(first).exprs(radius).frames(against)
            }
            ContactGeometry::Gap { gap, slip } => self.expr(gap).exprs(slip),
        };
        self.expr(restitution).exprs(friction);
        match law {
            ContactLaw::Stronge => self,
            ContactLaw::Newton => self.name("newton"),
            ContactLaw::Compliant { stiffness, exponent, damping } => self.exprs([stiffness, exponent, damping]),
        }
        .conditions(conditions);
    }

    fn shape(&mut self, shape: &Shape) {
        match &shape.geometry {
            Geometry::Circle(radius) | Geometry::Sphere(radius) => self.name("ball").expr(radius),
            Geometry::Ellipsoid(radii) => self.name("ellipsoid").exprs(radii),
            Geometry::Box(sizes) => self.name("box").exprs(sizes),
            Geometry::Capsule { radius, ends } => self.name("capsule").expr(radius).exprs(ends.as_flattened()),
            Geometry::Cylinder { radius, ends } => self.name("cylinder").expr(radius).exprs(ends.as_flattened()),
            Geometry::Polygon(corners) => self.name("polygon").exprs(corners.as_flattened()),
            Geometry::Profile { curve, .. } => self.name("profile").exprs(curve),
            Geometry::Hull { points, .. } => self.name("hull").exprs(points.as_flattened()),
            Geometry::Mesh { mesh, scale, .. } => self.name("mesh").numbers(mesh.vertices.as_flattened()).expr(scale),
        };
        self.exprs(&shape.origin).exprs(shape.axes.as_flattened()).tag(shape.plane).tag(shape.hollow);
    }

    fn friction(&mut self, friction: &Friction) {
        let Friction { site, coulomb, breakaway, breakaway_velocity, viscous, normal_force, extra_normal_force, law } =
            friction;
        match *site {
            FrictionSite::Rail { frame, along } => self.frames(&[frame, along]),
            FrictionSite::Coordinate(id) => self.coordinate_name(id),
        };
        self.exprs([coulomb, breakaway, breakaway_velocity, viscous, extra_normal_force]).exprs(normal_force).tag(law);
    }

    fn cable(&mut self, Cable { path, lengths, stiffness, damping, restitution }: &Cable) {
        for station in path {
            self.frames(&[station.frame]);
            match &station.kind {
                StationKind::Point => self.name("point"),
                StationKind::Ring => self.name("ring"),
                StationKind::Winch { radius, wrap } => self.name("winch").expr(radius).tag(wrap),
                StationKind::Pulley { radius, wrap, grip } => self.name("pulley").expr(radius).tag(wrap).tag(grip),
            };
        }
        self.exprs(lengths.iter().flatten()).exprs(stiffness).exprs([damping, restitution]);
    }

    fn bushing(&mut self, Bushing { frames, properties, coupling, axes }: &Bushing) {
        self.frames(frames).tag(coupling).numbers(&properties.damping);
        for (axis, curve) in axes.iter().zip(&properties.curves) {
            self.numbers(curve.as_flattened()).exprs([
                &axis.displacement_offset,
                &axis.velocity_offset,
                &axis.force_offset,
            ]);
            self.exprs([&axis.displacement_scale, &axis.velocity_scale, &axis.stiffness_scale, &axis.damping_scale]);
        }
    }

    fn event(&mut self, Event { trigger, conditions, set, stop }: &Event) {
        match trigger {
            Trigger::When(guard, direction) => self.expr(guard).tag(direction),
            Trigger::Every(period) => self.expr(period).name("every"),
            Trigger::After { names, kind } => names.iter().fold(self.name("after"), |h, name| h.name(name)).name(kind),
        };
        self.tag(stop).conditions(conditions);
        // Resets act together, so their order does not count.
        let (before, mut sum) = (self.hash, 0_u64);
        for (variable, value) in set {
            self.hash = before;
            match *variable {
                Variable::Coordinate(id) => self.coordinate_name(id),
                Variable::Rate(id) => self.coordinate_name(id).name("der("),
                Variable::OrientationRate(id, axis) => self.coordinate_name(id).tag(axis),
                Variable::State(id) => self.name(&self.model.states[id].name),
            };
            sum = sum.wrapping_add(self.expr(value).hash);
        }
        self.hash = before;
        self.bytes(&sum.to_le_bytes());
    }
}
