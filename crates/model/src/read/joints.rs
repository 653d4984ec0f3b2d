//! Joints.

use super::{Reader, declare::Sections, fields::Fields, values::zeros};
use crate::{
    Dimension, Entry, Expr, Frame, Id, Joint, JointKind, Vector,
    dependence::Allowed,
    expand::{self, Connection},
    grammar,
    syntax::Symbol,
    text::{closest, quoted},
    yaml::{Pair, Yaml},
};

/// What follows a joint's name in that of a coordinate, and its dimension; `None` for an orientation.
type Freedom = (&'static str, Option<Dimension>);

const ANGLE: Option<Dimension> = Some(Dimension::NONE);
const LENGTH: Option<Dimension> = Some(Dimension::LENGTH);

/// In the order of [`grammar::JOINT`].
const KINDS: [(JointKind, &[Freedom]); 9] = [
    (JointKind::Hinge, &[("", ANGLE)]),
    (JointKind::Slider, &[("", LENGTH)]),
    (JointKind::Ball, &[("_rotation", None)]),
    (JointKind::Universal, &[("_1", ANGLE), ("_2", ANGLE)]),
    (JointKind::Cylindrical, &[("_slide", LENGTH), ("_angle", ANGLE)]),
    (JointKind::Planar, &[("_x", LENGTH), ("_y", LENGTH), ("_angle", ANGLE)]),
    (JointKind::Free, &[("_x", LENGTH), ("_y", LENGTH), ("_z", LENGTH), ("_rotation", None)]),
    (JointKind::Fixed, &[]),
    (JointKind::Rod, &[]),
];

fn kind_of(joint: &Yaml) -> Option<(JointKind, &'static [Freedom])> {
    Some(KINDS[grammar::JOINT.iter().position(|form| joint.get(form[0].name).is_some())?])
}

/// The name and the dimension of each of a joint's coordinates.
pub(super) fn coordinates_of(joint: &Pair) -> Vec<(String, Option<Dimension>)> {
    let freedoms = kind_of(&joint.value).map_or(&[][..], |kind| kind.1);
    freedoms.iter().map(|&(suffix, dimension)| (format!("{}{suffix}", joint.key), dimension)).collect()
}

impl Reader<'_> {
    /// All frames have been read, those of parts too.
    pub(super) fn joints(&mut self, sections: &Sections) {
        let connections: Vec<Connection> = sections.joints.iter().filter_map(|pair| self.joint(pair)).collect();
        let is_whole = connections.len() == sections.joints.len();
        let link = |pair: &&Pair| self.model.names.frames[&*pair.key];
        let links: Vec<Id<Frame>> = sections.links.iter().map(link).collect();
        let adrift = expand::connect(&mut self.model, connections, &links);
        adrift.into_iter().filter(|_| is_whole).for_each(|link| self.not_joined(link, sections));
    }

    fn not_joined(&mut self, link: Id<Frame>, sections: &Sections) {
        let Entry { name, span, .. } = &self.model.frames[link];
        if self.report.is_full() {
            return;
        }
        let is_end = |kind: &dyn Fn(JointKind) -> bool| {
            self.model.joints.entries().iter().any(|joint| joint.frames.contains(&link) && kind(joint.kind))
        };
        let remedy = if is_end(&|kind| kind != JointKind::Rod) {
            "join it, or a link that it is joined to, to `world`; a `free` joint lets it float".to_owned()
        } else if is_end(&|_| true) {
            "a rod does not place a link: add another joint, such as a `free` or a `planar` one".to_owned()
        } else {
            closest(name, sections.frames.iter().map(|pair| &*pair.key))
                .map_or("add a joint under `joints`, or a frame of this name under `frames`".to_owned(), |near| {
                    format!("did you mean the frame `{near}`?")
                })
        };
        let cause = format!("the body {} has no frame of its name, and is not joined to the world", quoted(name));
        self.report.error(*span, cause, remedy);
    }

    /// `None` after an error.
    fn joint(&mut self, pair: &Pair) -> Option<Connection> {
        let errors = self.report.errors();
        let fields = self.fields(&pair.value, pair.span, grammar::JOINT);
        let connection =
            kind_of(&pair.value).and_then(|(kind, freedoms)| self.connection(pair, fields, kind, freedoms));
        if connection.is_none() || self.report.errors() > errors {
            self.model.names.faulty.insert(pair.key.to_string());
            return None;
        }
        connection
    }

    fn connection(&mut self, pair: &Pair, fields: Fields, kind: JointKind, freedoms: &[Freedom]) -> Option<Connection> {
        let frames = self.frames(fields, fields.form(), 2, 2).try_into().ok();
        let length = Allowed::CONSTANT.of(Dimension::LENGTH);
        let at = match fields.get("at") {
            Some(node) if kind == JointKind::Rod => {
                let [p, q] = self.list(node, 2, 2) else { return None };
                [p, q].map(|end| self.vector_at(end, "at", length))
            }
            _ => std::array::repeat(self.vector(fields, "at", length).unwrap_or_else(zeros)),
        };
        let default = if kind == JointKind::Slider { [1.0, 0.0, 0.0] } else { [0.0, 0.0, 1.0] }.map(Expr::number);
        let [axis, second_axis] = ["axis", "axis2"].map(|key| match pair.value.get(key) {
            Some(node) => self.direction(node, key, Allowed::CONSTANT),
            None => default.clone(),
        });
        if let Some(node) = pair.value.get("axis2").filter(|_| are_parallel(&axis, &second_axis)) {
            self.report.error(
                node.span,
                "`axis2` is parallel to `axis`",
                "give two different directions, one for each axis of the universal joint",
            );
        }
        let coordinates = coordinates_of(pair).into_iter().map(|(name, _)| match self.model.names.values.get(&name) {
            Some(&(Symbol::Coordinate(id) | Symbol::Orientation(id))) => Some(id),
            _ => None,
        });
        let joint = Joint { kind, frames: frames?, at, axis, coordinates: coordinates.collect::<Option<_>>()? };
        let joint = Entry { name: pair.key.to_string(), span: pair.span, item: joint };
        let mut connection =
            Connection { joint, second_axis, motion: None, limits: None, restitution: Expr::number(0.0) };
        if let [(_, Some(dimension))] = *freedoms {
            self.drive_and_stops(&mut connection, fields, dimension);
        }
        Some(connection)
    }

    fn drive_and_stops(&mut self, connection: &mut Connection, fields: Fields, dimension: Dimension) {
        connection.motion = fields.get("motion").map(|node| {
            (self.expr(node, "motion", Allowed::POSITION.of(dimension)), node.text().unwrap_or_default().to_owned())
        });
        connection.restitution = self.quantity(fields, "restitution", 0.0, Dimension::NONE);
        let Some(node) = fields.get("limits") else {
            if let Some(restitution) = fields.pair("restitution") {
                self.report.warning(restitution.span, "`restitution` does nothing without `limits`", "add them");
            }
            return;
        };
        let [low, high] = self.list(node, 2, 2) else { return };
        let limits = [low, high].map(|end| self.expr(end, "limits", Allowed::POSITION.of(dimension)));
        if let [Some(low), Some(high)] = limits.each_ref().map(Expr::as_number)
            && low >= high
        {
            self.report.error(node.span, "these limits leave no room to move", "write the lower one first");
        }
        connection.limits = Some(limits);
    }
}

/// Whether two vectors of numbers, neither of them zero, lie along one line.
fn are_parallel(a: &Vector, b: &Vector) -> bool {
    let numbers = |vector: &Vector| {
        let numbers: Vec<f64> = vector.iter().map(Expr::as_number).collect::<Option<_>>()?;
        numbers.iter().any(|&it| it != 0.0).then_some(numbers)
    };
    numbers(a)
        .zip(numbers(b))
        .is_some_and(|(a, b)| [(0, 1), (1, 2), (2, 0)].iter().all(|&(i, j)| a[i] * b[j] == a[j] * b[i]))
}
