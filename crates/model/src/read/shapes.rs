//! Shapes, and the mass that they give.

mod flatness;
mod mass;
mod moments;
mod term;
#[cfg(test)]
mod tests;

use std::{collections::HashMap, f64::consts::TAU, path::PathBuf, sync::Arc};

pub(super) use self::mass::Spread;
use self::{
    flatness::Flatness,
    term::{ONE, Tape, Term, ZERO, along, cross, norm},
};
use super::{Reader, fields::Fields, values::zeros};
use crate::{
    Dimension, Expr, Geometry, Mesh, Op, Shape, Span, Turn, Vector,
    data::mesh,
    dependence::Allowed,
    grammar::{self, ANY},
    limits::{Limit, limit},
    syntax::Local,
    text::quoted,
    yaml::{Value, Yaml},
};

const SIZE: Allowed = Allowed::CONSTANT.of(Dimension::LENGTH);
/// A profile is known at this many steps of its variable.
const STEPS: u32 = 360;
/// Reading an expression, however short, costs about as much as this many terms.
const TERMS_OF_A_PARSE: usize = 4;

const POINTS: Limit = limit(2_000, "points in a polygon or a hull", "use fewer, or a `mesh`");
const TERMS: Limit = limit(
    2_000_000,
    "or more terms in profiles and in the masses of shapes",
    "write the points with numbers, or give `mass` and `inertia`",
);

/// What is kept of shapes while a model is read.
#[derive(Default)]
pub(super) struct Stock {
    /// The files read so far; `None` for one that failed.
    meshes: HashMap<PathBuf, Option<Arc<Mesh>>>,
    /// How much there is so far of what the limits count.
    triangles: usize,
    terms: usize,
    /// The bodies that wait for their mass.
    pub(super) spreads: Vec<Spread>,
}

impl Reader<'_> {
    /// Those of the key `shape`.
    pub(super) fn shapes(&mut self, fields: Fields) -> Vec<Shape> {
        let Some(pair) = fields.pair("shape") else { return Vec::new() };
        let nodes = self.one_or_more(&pair.value, ANY);
        nodes.iter().filter_map(|node| self.shape(node, if nodes.len() == 1 { pair.span } else { node.span })).collect()
    }

    /// Does what needs the parameters and definitions, with all that `with` gives to those of parts.
    pub(super) fn finish_shapes(&mut self) {
        let mut flatness = Flatness::new(&self.model);
        let is_plane = |shape: &Shape| match &shape.geometry {
            // It is a part's, whose mass has been worked out for the kind that it is.
            _ if shape.gives_mass => shape.plane,
            Geometry::Box([.., depth]) => depth.as_number() == Some(0.0) || flatness.is_unwritten(depth),
            Geometry::Capsule { ends, .. } => ends.iter().all(|[.., z]| flatness.is_unwritten(z)),
            geometry => matches!(geometry, Geometry::Circle(_) | Geometry::Polygon(_) | Geometry::Profile { .. }),
        };
        let planes: Vec<bool> =
            self.model.frames.entries().iter().flat_map(|frame| &frame.shapes).map(is_plane).collect();
        let shapes = self.model.frames.0.iter_mut().flat_map(|frame| &mut frame.item.shapes);
        shapes.zip(planes).for_each(|(shape, plane)| shape.plane = plane);

        self.weigh_bodies();
    }

    /// Counts terms against their limit, and says whether they are within it.
    fn afford(&mut self, terms: usize, span: Span) -> bool {
        let was_within = self.stock.terms <= TERMS.most;
        self.stock.terms += terms;
        was_within && self.within(TERMS, self.stock.terms, span)
    }

    fn within(&mut self, limit: Limit, count: usize, span: Span) -> bool {
        limit.check(count).map_err(|refusal| self.report.add(span, refusal)).is_ok()
    }

    /// None only after an error.
    fn shape(&mut self, node: &Yaml, owner: Span) -> Option<Shape> {
        let fields = self.fields(node, owner, grammar::SHAPE);
        let geometry = self.geometry(fields);
        let origin = self.vector(fields, "translate", SIZE).unwrap_or_else(zeros);
        let (axes, color) = (self.axes(fields), fields.get("color").and_then(|node| self.color(node)));
        let hollow = self.flag(fields.get("hollow"));
        Some(Shape { geometry: geometry?, origin, axes, color, plane: false, hollow, gives_mass: false, density: None })
    }

    fn geometry(&mut self, fields: Fields) -> Option<Geometry> {
        let key = fields.form();
        let node = fields.get(key)?;
        Some(match key {
            "circle" => Geometry::Circle(self.expr(node, key, SIZE)),
            "sphere" => Geometry::Sphere(self.expr(node, key, SIZE)),
            "box" => Geometry::Box(self.vector_at(node, key, SIZE)),
            "ellipsoid" => {
                if matches!(&node.value, Value::List(items) if items.len() == 2) {
                    let remedy = "add the third; an ellipse is `{profile: [a*cos(s), b*sin(s)], along: s}`";
                    self.report.error(node.span, "an ellipsoid has three semi-axes", remedy);
                }
                Geometry::Ellipsoid(self.vector_at(node, key, SIZE))
            }
            "capsule" | "cylinder" => {
                let radius = self.expr(node, key, SIZE);
                let [from, to] = ["from", "to"].map(|key| self.vector(fields, key, SIZE));
                let ends = [from?, to?];
                if key == "capsule" { Geometry::Capsule { radius, ends } } else { Geometry::Cylinder { radius, ends } }
            }
            "polygon" => {
                let corners = self.corners(node, key, 3)?;
                Geometry::Polygon(corners.into_iter().map(|corner| self.in_plane(corner)).collect())
            }
            "hull" => Geometry::Hull { points: self.corners(node, key, 4)?, faces: Vec::new() },
            "profile" => self.profile(node, fields.get("along")?)?,
            _ => {
                let scale = self.optional(fields, "scale", SIZE).unwrap_or(Expr::leaf(Op::Number(1.0), node.span));
                Geometry::Mesh { mesh: self.mesh(node)?, scale, hull: None }
            }
        })
    }

    fn corners(&mut self, node: &Yaml, key: &'static str, least: usize) -> Option<Vec<Vector>> {
        let items = self.list(node, least, ANY);
        (!items.is_empty() && self.within(POINTS, items.len(), node.span))
            .then(|| items.iter().map(|item| self.vector_at(item, key, SIZE)).collect())
    }

    /// A named point is taken as seen along z, but a third number that is written out would be lost by mistake.
    fn in_plane(&mut self, [x, y, z]: Vector) -> [Expr; 2] {
        if z.as_number().is_some_and(|z| z != 0.0) {
            let remedy = "write `[x, y]`, and place the polygon with `translate` and `rotate`";
            self.report.error(z.span, "the corners of a polygon have two numbers", remedy);
        }
        [x, y]
    }

    fn profile(&mut self, node: &Yaml, along: &Yaml) -> Option<Geometry> {
        let variable = self.word(along, "the name of the curve's variable")?;
        let [x, y] = self.list(node, 2, 2) else { return None };
        let point = |reader: &mut Self, step: u32| {
            let variables = [(variable.to_owned(), TAU * f64::from(step) / f64::from(STEPS))];
            [x, y].map(|node| reader.expr_with(node, "profile", SIZE, Local::Variables(&variables)))
        };
        let errors = self.report.errors();
        let first = point(self, 0);
        let terms = first.iter().map(|expr| (expr.nodes.len() + TERMS_OF_A_PARSE) * STEPS as usize).sum();
        if self.report.errors() > errors || !self.afford(terms, node.span) {
            return None;
        }
        // The others use what the first does, so they need no checks of their own.
        let checks = self.checks.len();
        let others = (1..=STEPS).map(|step| point(self, step));
        let points = [first].into_iter().chain(others).collect();
        let mut curve = [x, y].map(|node| self.expr_with(node, "profile", SIZE, Local::Curve(variable)));
        self.checks.truncate(checks);
        // The variable does not change in time, though `t` stands for it.
        let rates = curve.iter_mut().flat_map(|expr| &mut expr.nodes).filter(|node| matches!(node.op, Op::Der(_)));
        rates.for_each(|node| node.op = Op::Number(0.0));
        Some(Geometry::Profile { points, curve })
    }

    fn mesh(&mut self, node: &Yaml) -> Option<Arc<Mesh>> {
        let (path, span) = self.path(node)?;
        if self.stock.triangles > mesh::TRIANGLES.most {
            return None;
        }
        if !self.stock.meshes.contains_key(&path) {
            let parsed = self.bytes(&path, span, mesh::BYTES).map(|bytes| mesh::parse(&bytes, &path));
            let mesh = parsed.and_then(|mesh| mesh.map_err(|error| self.report.add(span, error)).ok());
            self.stock.meshes.insert(path.clone(), mesh.map(Arc::new));
        }
        let mesh = self.stock.meshes[&path].clone()?;
        self.stock.triangles += mesh.triangles.len();
        self.within(mesh::TRIANGLES, self.stock.triangles, span).then_some(mesh)
    }

    /// The axes that `rotate` gives.
    fn axes(&mut self, fields: Fields) -> [Vector; 3] {
        let span = fields.get("rotate").map_or(Span::NONE, |node| node.span);
        let (tape, basis) = (Tape::new(span), [[ONE, ZERO, ZERO], [ZERO, ONE, ZERO], [ZERO, ZERO, ONE]]);
        let mut axes = basis;
        for turn in self.rotation(fields, "rotate", Allowed::CONSTANT) {
            let (axis, angle) = match &turn {
                Turn::Axis(axis, angle) => (basis[*axis as usize], angle),
                Turn::Direction { axis, angle } => {
                    let axis = tape.terms(axis);
                    let length = norm(axis);
                    (axis.map(|part| part / length), angle)
                }
                Turn::Orientation(_) | Turn::Inverse(_) => {
                    self.report.error(span, "a shape cannot move in its frame", "put it on a frame that turns");
                    continue;
                }
            };
            // Rodrigues's formula.
            let (sin, cos) = tape.term(angle).sin_cos();
            let turned = |j: usize| -> [Term; 3] {
                let across = cross(axis, basis[j]);
                [0, 1, 2].map(|i| axis[i] * axis[j] + (basis[j][i] - axis[i] * axis[j]) * cos + across[i] * sin)
            };
            axes = [0, 1, 2].map(|j| along(axes, turned(j)));
            if self.stock.terms + 9 * tape.len() > TERMS.most {
                break;
            }
        }
        self.afford(9 * tape.len(), span);
        axes.map(|axis| axis.map(|term| tape.expr(term)))
    }

    fn color(&mut self, node: &Yaml) -> Option<[u8; 3]> {
        let share = |node: &Yaml| node.text()?.parse().ok().filter(|share: &f64| (0.0..=1.0).contains(share));
        let color = match &node.value {
            Value::List(items) => {
                let parts = items.iter().map(|item| Some((255.0 * share(item)?).round() as u8));
                parts.collect::<Option<Vec<u8>>>().and_then(|parts| parts.try_into().ok())
            }
            _ => node.text().and_then(|text| color::parse_color(text).ok()).map(|color| {
                let rgba = color.to_alpha_color::<color::Srgb>().to_rgba8();
                [rgba.r, rgba.g, rgba.b]
            }),
        };
        if color.is_none() {
            let cause = format!("{} is not a colour", node.text().map_or("this".to_owned(), quoted));
            let remedy = "write a name such as `teal`, `\"#ff8800\"` in quotes, or `[red, green, blue]` from 0 to 1";
            self.report.error(node.span, cause, remedy);
        }
        color
    }
}
