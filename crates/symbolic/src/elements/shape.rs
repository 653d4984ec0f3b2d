//! The frames, their shapes and their joints, as data for pictures and for collisions.

use dalembert_model::{self as model, Frame, FrameKind, Geometry, Id, Item, Turn};
use dalembert_system::{self as system, Drawing, Requirement, Requirement::*, Severity, Slot};

use crate::primitives::Scene;
use crate::scope::Scope;

/// Names the frames, their shapes and their joints, for pictures and for the checks of shapes.
pub(super) fn describe(scope: &mut Scope, scene: &mut Scene) {
    for (id, frame) in scope.model().frames.iter() {
        scope.source().begin(frame);
        let offset = scope.vector(&frame.translate);
        let (kind, rigid) = match frame.kind {
            FrameKind::Plain => (system::FrameKind::Plain, scope.variables().real_vector(offset).is_fixed()),
            FrameKind::Link => (system::FrameKind::Link, false),
            FrameKind::Hidden => (system::FrameKind::Hidden, is_fixed_in_parent(scope, frame)),
        };
        let parent = (id != Frame::WORLD).then_some(frame.parent.index());
        scene.add_frame(system::Frame { name: frame.name.clone(), parent, rigid, kind });
        frame.shapes.iter().for_each(|shape| scene.draw(drawing(scope, id.index(), shape)));
    }
    joints(scope, scene);
}

fn is_fixed_in_parent(scope: &mut Scope, frame: &Frame) -> bool {
    let mut is_fixed = |expr: &model::Expr| {
        let value = scope.value(expr);
        scope.real(value).is_fixed()
    };
    frame.translate.iter().all(&mut is_fixed)
        && frame.rotate.iter().all(|turn| match turn {
            Turn::Axis(_, angle) => is_fixed(angle),
            Turn::Direction { axis, angle } => axis.iter().chain([angle]).all(&mut is_fixed),
            Turn::Orientation(_) | Turn::Inverse(_) => false,
        })
}

fn joints(scope: &mut Scope, scene: &mut Scene) {
    let model = scope.model();
    if model.joints.is_empty() {
        return;
    }
    let mut grounded = vec![true; model.frames.len()];
    for &item in &model.order {
        if let Item::Frame(id) = item {
            let frame = &model.frames[id];
            grounded[id.index()] =
                grounded[frame.parent.index()] && frame.kind != FrameKind::Link && is_fixed_in_parent(scope, frame);
        }
    }
    for joint in model.joints.entries() {
        scope.source().begin(joint);
        let kind = joint.kind;
        let frames = joint.frames.map(Id::index);
        scene.draw(Drawing::Joint(system::Joint {
            name: joint.name.clone(),
            kind,
            frames,
            at: joint.at.each_ref().map(|at| unchecked(scope, at)),
            axis: unchecked(scope, &joint.axis),
            grounded: frames.map(|frame| grounded[frame]),
        }));
    }
}

fn drawing(scope: &mut Scope, frame: usize, shape: &model::Shape) -> Drawing {
    let (noun, geometry) = geometry(scope, &shape.geometry);
    let is_bare = shape.is_centred() && shape.color.is_none() && !shape.hollow && !shape.gives_mass;
    match geometry {
        system::Geometry::Box { size } if is_bare => Drawing::Box { frame, size },
        system::Geometry::Ball { radius } if is_bare && shape.plane => Drawing::Circle { frame, radius },
        _ => Drawing::Shape { frame, shape: Box::new(placed(scope, shape, noun, geometry)) },
    }
}

/// A shape of the current frame, as it collides.
pub(super) fn colliding(scope: &mut Scope, shape: &model::Shape) -> system::Shape {
    let (noun, geometry) = match &shape.geometry {
        Geometry::Mesh { scale, hull: Some(hull), .. } => {
            let scale = scope.constant(scale, Positive, "scale of the mesh");
            let points = hull.vertices.iter().map(|vertex| vertex.map(|part| scope.slot(part * scale))).collect();
            ("mesh", system::Geometry::Hull { points, faces: hull.triangles.clone() })
        }
        other => geometry(scope, other),
    };
    placed(scope, shape, noun, geometry)
}

fn placed(scope: &mut Scope, shape: &model::Shape, noun: &str, geometry: system::Geometry) -> system::Shape {
    system::Shape {
        geometry,
        origin: checked(scope, &shape.origin, Finite, &format!("translation of the {noun}")),
        axes: shape.axes.each_ref().map(|axis| checked(scope, axis, Finite, &format!("rotation of the {noun}"))),
        colour: shape.color,
        plane: shape.plane,
        hollow: shape.hollow,
        gives_mass: shape.gives_mass,
        subject: format!("the {noun} of `{}`", scope.owner()),
        place: scope.model().place(shape.geometry.first_size().span),
    }
}

/// What it is called, and its sizes among the constants.
fn geometry(scope: &mut Scope, geometry: &Geometry) -> (&'static str, system::Geometry) {
    use system::Geometry as Drawn;
    match geometry {
        Geometry::Circle(size) => ("circle", Drawn::Ball { radius: radius(scope, size, "circle") }),
        Geometry::Sphere(size) => ("sphere", Drawn::Ball { radius: radius(scope, size, "sphere") }),
        Geometry::Ellipsoid(radii) => {
            ("ellipsoid", Drawn::Ellipsoid { radii: checked(scope, radii, NotNegative, "semi-axis of the ellipsoid") })
        }
        Geometry::Box(size) => ("box", Drawn::Box { size: checked(scope, size, NotNegative, "size of the box") }),
        Geometry::Capsule { radius: size, ends: line } => {
            ("capsule", Drawn::Capsule { radius: radius(scope, size, "capsule"), ends: ends(scope, line, "capsule") })
        }
        Geometry::Cylinder { radius: size, ends: line } => {
            let (radius, ends) = (radius(scope, size, "cylinder"), ends(scope, line, "cylinder"));
            ("cylinder", Drawn::Cylinder { radius, ends })
        }
        Geometry::Polygon(corners) => ("polygon", Drawn::Polygon { corners: points(scope, corners) }),
        Geometry::Profile { points: curve, .. } => ("profile", Drawn::Profile { points: points(scope, curve) }),
        Geometry::Hull { points: all, faces } => {
            ("hull", Drawn::Hull { points: points(scope, all), faces: faces.clone() })
        }
        Geometry::Mesh { mesh, scale, .. } => {
            let scale = scope.constant(scale, Positive, "scale of the mesh");
            let vertices = mesh.vertices.iter().map(|vertex| vertex.map(|part| part as f32)).collect();
            ("mesh", Drawn::Mesh { vertices, triangles: mesh.triangles.clone(), scale: scope.slot(scale) })
        }
    }
}

fn radius(scope: &mut Scope, radius: &model::Expr, noun: &str) -> Slot {
    let radius = scope.constant(radius, NotNegative, &format!("radius of the {noun}"));
    scope.slot(radius)
}

fn ends(scope: &mut Scope, ends: &[model::Vector; 2], noun: &str) -> [[Slot; 3]; 2] {
    let [from, to] = ends.each_ref().map(|end| scope.constant_vector(end, Finite, &format!("end of the {noun}")));
    scope.check((to - from).norm(), Positive, &format!("length of the {noun}"), ends[1][0].span, Severity::Error);
    [from, to].map(|end| scope.slots(end))
}

fn checked(scope: &mut Scope, vector: &model::Vector, must_be: Requirement, what: &str) -> [Slot; 3] {
    let vector = scope.constant_vector(vector, must_be, what);
    scope.slots(vector)
}

/// A run checks these all together, with one message.
fn points<const N: usize>(scope: &mut Scope, points: &[[model::Expr; N]]) -> Vec<[Slot; N]> {
    points.iter().map(|point| unchecked(scope, point)).collect()
}

fn unchecked<const N: usize>(scope: &mut Scope, point: &[model::Expr; N]) -> [Slot; N] {
    point.each_ref().map(|expr| {
        let value = scope.value(expr);
        let value = Some(scope.real(value)).filter(|value| value.is_fixed());
        // This refuses one that changes.
        let value = value.unwrap_or_else(|| scope.constant(expr, Finite, "point"));
        scope.slot(value)
    })
}
