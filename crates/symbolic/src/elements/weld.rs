//! The rows that close a loop of joints: two frames coincide, in origin and in axes.
//!
//! All is in the axes of their common ancestor A, and a row that is always zero is left out, so a plane loop has three.
#![allow(non_snake_case)]

use std::f64::consts::PI;

use dalembert_expr::Expr;
use dalembert_model::{Frame, Id};
use dalembert_system::Closure;

use crate::kinematics::{Joint, LinkId};
use crate::primitives::Rows;
use crate::scope::Scope;
use crate::vector::{Mat3, Vec3};

/// A loop counts as no smaller than this share of its distance from A's origin, which sets the rounding of its points.
const OF_DISTANCE: f64 = 1e-3;

/// The first frame ends the chain of the joint at which the loop is cut.
pub(super) fn lower(scope: &mut Scope, rows: &mut Rows, frames: [Id<Frame>; 2]) -> Closure {
    let [F, G] = at_the_pivot(scope, frames);
    let (lever, first) = (lever(scope, [F, G]), rows.count());
    let (tree, variables) = scope.kinematics();
    let (p_GF_A, A) = tree.separation(G, F);
    for distance in p_GF_A.0 {
        if !variables.real(distance).is_zero() {
            rows.position_row(variables, distance);
        }
    }

    // The rows of the turn have the relative spin as their speed. It is the rate of the rotation vector wherever the
    // loop is closed, and is far shorter.
    let [R_GF, R_AG] =
        [(G, F), (A, G)].map(|(to, from)| Mat3(tree.rotation(to, from).0.map(|row| variables.real_vector(row))));
    let sine = R_AG * Vec3([(2, 1), (0, 2), (1, 0)].map(|(i, j)| 0.5 * (R_GF[i][j] - R_GF[j][i])));
    let cosine = 0.5 * ((0..3).map(|i| R_GF[i][i]).sum::<Expr>() - 1.0);
    let (w_GF_A, distances) = (tree.spin_between(G, F), rows.count());
    let mut axes: Vec<usize> =
        (0..3).filter(|&i| !(sine[i].is_zero() && variables.real(w_GF_A[i]).is_zero())).collect();
    // A fixed half turn has no sine; and every constraint has a row.
    if axes.is_empty() && (cosine != Expr::ONE || distances == first) {
        axes.push(0);
    }
    let turn = rotation_vector(sine, cosine, &axes);
    for &i in &axes {
        let speed = lever * w_GF_A[i];
        let offset = variables.standing(speed);
        rows.row(variables, lever * turn[i], speed, offset);
    }
    let joint = scope.owner().strip_suffix(".loop").unwrap_or(scope.owner()).to_owned();
    Closure { joint, turns: axes.len(), lever: scope.slot(lever) }
}

/// Both frames, moved to the joint's pivot. The distance between them is then free of the joint's own turn.
fn at_the_pivot(scope: &mut Scope, frames: [Id<Frame>; 2]) -> [LinkId; 2] {
    let links = frames.map(|frame| scope.link(frame));
    let (tree, variables) = scope.kinematics();
    let [(F, back), (G, shift)] = links.map(|link| tree.unshifted(link));
    [F, tree.attach(G, Joint::Translate(shift - back), variables)]
}

/// A fixed length of the loop. Angles times this share a unit with distances, so that a row which is nothing but
/// rounding, as with two hinges on one skew axis, is seen to be redundant beside the others.
fn lever(scope: &mut Scope, ends: [LinkId; 2]) -> Expr {
    let (tree, variables) = scope.kinematics();
    let (A, mut squares) = (tree.common_ancestor(ends[0], ends[1]), Expr::ZERO);
    let [near, far] = ends.map(|mut link| {
        while tree.links[link].piece != tree.links[A].piece {
            squares += tree.links[link]
                .joint
                .offset()
                .0
                .into_iter()
                .filter(|part| part.is_fixed())
                .map(Expr::square)
                .sum::<Expr>();
            link = tree.links[link].parent;
        }
        variables.real_vector(tree.position(A, link))
    });
    squares += (far - near).squared() + OF_DISTANCE * OF_DISTANCE * near.squared();
    Expr::select(-squares, Expr::ONE, squares.sqrt())
}

/// θ·u from sin θ·u and cos θ, on the only axes on which it can have a part. Unlike the sine, it is not 0 at half a turn.
fn rotation_vector(sine: Vec3, cosine: Expr, axes: &[usize]) -> Vec3 {
    match *axes {
        [] => Vec3::ZERO,
        [axis] => Vec3::unit(axis) * sine[axis].atan2(cosine),
        [first, ..] => {
            let (squared, half_turn) = (sine.squared(), Vec3::unit(first) * Expr::from(PI));
            let ratio = squared.sqrt().atan2(cosine) / squared.sqrt();
            let axisless = |i: usize| Expr::select(cosine, sine[i], half_turn[i]);
            Vec3([0, 1, 2].map(|i| Expr::select(-squared, axisless(i), ratio * sine[i])))
        }
    }
}
