//! `bodies`, `gravity`, `kinetic_energy`, `potential_energy` and `lagrangian`.

use dalembert_expr::Expr;
use dalembert_model::{self as model, FrameKind};
use dalembert_system::{Drawing, Requirement::*, Severity};

use crate::dynamics::{Body, Mechanics, Written};
use crate::primitives::Scene;
use crate::scope::{Quantity, Scope};
use crate::vector::{Mat3, Vec3};

/// A principal moment that is negative by this share of their sum comes from rounding in the entries.
const ROUNDED_INERTIA: f64 = 1e-12;

pub(super) fn lower(scope: &mut Scope, scene: &mut Scene) -> Mechanics {
    let (model, mut bodies) = (scope.model(), Vec::new());
    for body in model.bodies.entries() {
        scope.source().begin(body);
        let mass = scope.constant(&body.mass, NotNegative, "mass");
        let center = scope.constant_vector(&body.center, Finite, "center");
        let tensor = tensor(scope, &body.inertia);
        // The origin of a link may be far away, and moments about it would cost digits.
        let link = scope.link(body.frame);
        let is_link = model.frames[body.frame].kind == FrameKind::Link;
        let (link, shift) = if is_link { scope.tree().unshifted(link) } else { (link, Vec3::ZERO) };
        bodies.push(Body { link, mass, center: shift + center, tensor });
        let drawing = Drawing::Body { frame: body.frame.index(), center: scope.slots(center), mass: scope.slot(mass) };
        scene.draw(drawing);
    }
    let gravity = model.gravity.as_ref().map_or(Vec3::ZERO, |written| gravity(scope, scene, written));
    let energies = [
        ("kinetic_energy", &model.kinetic_energy),
        ("potential_energy", &model.potential_energy),
        ("lagrangian", &model.lagrangian),
    ];
    let [kinetic, potential, lagrangian] = energies.map(|(name, energy)| {
        let Some(energy) = energy else { return Expr::ZERO };
        scope.source().begin_section(name, energy.span);
        scope.continuous_value(energy, Quantity::Level)
    });
    let standing = scope.frozen().thaw_those_of_rates(lagrangian);
    let written = Written { kinetic, potential, lagrangian, standing: scope.variables().standing(standing) };
    Mechanics::new(scope.tree(), bodies, gravity, written)
}

fn gravity(scope: &mut Scope, scene: &mut Scene, written: &model::Vector) -> Vec3 {
    scope.source().begin_section("gravity", written[0].span);
    let gravity = scope.vector(written);
    for (value, written) in gravity.0.into_iter().zip(written) {
        scope.check(value, Finite, "value", written.span, Severity::Error);
    }
    if gravity.is_fixed() {
        scene.draw(Drawing::Gravity { vector: scope.slots(gravity) });
    }
    gravity
}

fn tensor(scope: &mut Scope, entries: &[model::Expr; 6]) -> Mat3 {
    let moments = [0, 1, 2].map(|i| scope.constant(&entries[i], NotNegative, "inertia"));
    let products = [3, 4, 5].map(|i| scope.constant(&entries[i], Finite, "inertia"));
    let tensor = Mat3::symmetric(|i, j| if i == j { moments[i] } else { products[i + j - 1] });
    if products != [Expr::ZERO; 3] {
        // No principal moment is negative if neither of these is. A thin rod's are zero but for rounding.
        let trace: Expr = moments.into_iter().sum();
        let minors: Expr = (0..3).map(|i| tensor[(i + 1) % 3].cross(tensor[(i + 2) % 3])[i]).sum();
        let determinant = tensor[0].dot(tensor[1].cross(tensor[2]));
        let least = (minors * trace).minimum(determinant) + ROUNDED_INERTIA * trace.pow(3.0);
        scope.check(least, NotNegative, "product of the principal inertias", entries[3].span, Severity::Warning);
    }
    tensor
}
