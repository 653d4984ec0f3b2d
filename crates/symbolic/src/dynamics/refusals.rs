//! Mass matrices that cannot be used: too large, or plainly singular.

use dalembert_expr::Graph;
use dalembert_model::Model;
use dalembert_system::Diagnostic;

use super::bodies::Bodies;
use super::composite::{Columns, LINKS_WORTH_A_FORECAST};
use super::mechanics::Mechanics;
use super::solve::MassMatrix;
use crate::kinematics::Tree;
use crate::variables::Variables;

/// Refuses the model if the mass matrix of its bodies is well past the graph's limit. Nearer to it, building tells.
/// Gives the nodes that the matrix is sure to need.
pub(crate) fn require_room_for_mass(
    model: &Model,
    tree: &Tree,
    rates: usize,
    mechanics: &Mechanics,
) -> Result<usize, Diagnostic> {
    let limit = Graph::LIMIT;
    // No column passes more links than there are.
    if rates * tree.links.len() < LINKS_WORTH_A_FORECAST {
        return Ok(0);
    }
    let nodes = Columns::new(tree, &Bodies::new(tree, mechanics.bodies(), mechanics.gravity()), rates).forecast();
    let margin = limit / 10;
    if nodes < limit + margin {
        return Ok(nodes.saturating_sub(margin));
    }
    let millions = nodes / 1_000_000;
    let message = format!(
        "the mass matrix would need about {millions} million graph nodes, and the limit is {} million",
        limit / 1_000_000
    );
    let remedy = "use fewer links in a row: the matrix grows as the square of their number, and constraints \
         and contacts need it";
    Err(Diagnostic::error(message).remedy(remedy).at(&model.place(model.coordinates.entries()[0].span)))
}

/// Refuses each coordinate whose entry on the diagonal is always zero.
pub(super) fn require_inertia(model: &Model, variables: &Variables, mass: &MassMatrix) -> Result<(), Vec<Diagnostic>> {
    let mut errors = Vec::new();
    for (id, coordinate) in model.coordinates.iter() {
        let indices = variables.of(id);
        let missing = |offset: usize| mass.get(indices.rate + offset, indices.rate + offset).is_zero();
        let about = match indices.is_orientation {
            true => (0..3).find(|&axis| missing(axis)).map(|axis| format!(" about its {} axis", ["x", "y", "z"][axis])),
            false => missing(0).then(String::new),
        };
        if let Some(about) = about {
            let message =
                format!("the coordinate `{}` has no inertia{about}, so the mass matrix is singular", coordinate.name);
            let remedy = "give `mass` or `inertia` to a body that it moves, put its rate in `kinetic_energy`, or tie it \
                          to other coordinates with a constraint";
            errors.push(Diagnostic::error(message).remedy(remedy).at(&model.place(coordinate.span)));
        }
    }
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}
