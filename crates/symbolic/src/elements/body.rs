//! `bodies`, `gravity`, `kinetic_energy` and `potential_energy`.

use dalembert_expr::Expr;
use dalembert_model as model;
use dalembert_system::{Drawing, Requirement::*, Severity};

use crate::kinematics::LinkId;
use crate::lowering::Lowering;
use crate::vector::{Mat3, Vec3};

#[derive(Clone, Copy)]
pub(crate) struct Body {
    pub(crate) link: LinkId,
    pub(crate) mass: Expr,
    pub(crate) center: Vec3,
    /// About the centre.
    pub(crate) tensor: Mat3,
}

pub(super) fn lower(lowering: &mut Lowering) {
    let model = lowering.model;
    for body in model.bodies.entries() {
        lowering.begin(body);
        let mass = lowering.constant(&body.mass, NotNegative, "mass");
        let center = lowering.constant_vector(&body.center, Finite, "center");
        let tensor = tensor(lowering, &body.inertia);
        lowering.bodies.push(Body { link: lowering.link(body.frame), mass, center, tensor });
        let drawing =
            Drawing::Body { frame: body.frame.index(), center: lowering.slots(center), mass: lowering.slot(mass) };
        lowering.description.drawings.push(drawing);
    }
    if let Some(gravity) = &model.gravity {
        lowering.begin_section("gravity", gravity[0].span);
        lowering.gravity = lowering.vector(gravity);
        for (value, written) in lowering.gravity.0.into_iter().zip(gravity) {
            lowering.check(value, Finite, "value", written.span, Severity::Error);
        }
        if lowering.gravity.is_fixed() {
            let vector = lowering.slots(lowering.gravity);
            lowering.description.drawings.push(Drawing::Gravity { vector });
        }
    }
    if let Some(energy) = &model.kinetic_energy {
        lowering.begin_section("kinetic_energy", energy.span);
        lowering.mechanics.kinetic = lowering.value(energy);
    }
    if let Some(energy) = &model.potential_energy {
        lowering.begin_section("potential_energy", energy.span);
        lowering.mechanics.potential = lowering.value(energy);
    }
}

fn tensor(lowering: &mut Lowering, entries: &[model::Expr; 6]) -> Mat3 {
    let moments = [0, 1, 2].map(|i| lowering.constant(&entries[i], NotNegative, "inertia"));
    let products = [3, 4, 5].map(|i| lowering.constant(&entries[i], Finite, "inertia"));
    let tensor = Mat3::symmetric(|i, j| if i == j { moments[i] } else { products[i + j - 1] });
    if products != [Expr::ZERO; 3] {
        // No principal moment is negative if neither of these is. A thin rod's are zero but for rounding.
        let trace: Expr = moments.into_iter().sum();
        let minors: Expr = (0..3).map(|i| tensor[(i + 1) % 3].cross(tensor[(i + 2) % 3])[i]).sum();
        let determinant = tensor[0].dot(tensor[1].cross(tensor[2]));
        let least = (minors * trace).minimum(determinant) + 1e-12 * trace.pow(3.0);
        lowering.check(least, NotNegative, "product of the principal inertias", entries[3].span, Severity::Warning);
    }
    tensor
}
