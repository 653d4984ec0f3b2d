//! How deep compliant pieces can sink before their poses no longer tell from which side they came.

use dalembert_system::Diagnostic;

use crate::shape::{Kind, Piece};

pub(crate) fn check(pieces: [&Piece; 2], depth: f64) -> Result<(), Diagnostic> {
    let limit = limit(pieces);
    if depth <= limit {
        return Ok(());
    }
    let cause = format!(
        "sink into each other by {depth:.1e}, and beyond {limit:.1e} it cannot be told on which side they touch"
    );
    let remedy = "raise the contact's `stiffness`, shorten any `step`, or make the shapes thicker and not hollow";
    Err(pieces[0].refuse(pieces[1], &cause, remedy))
}

fn limit(pieces: [&Piece; 2]) -> f64 {
    let share = |own: &Piece, other: &Piece| match &own.kind {
        Kind::HalfSpace => f64::INFINITY,
        Kind::Link(_) if other.can_hold(own) => own.body.thickness,
        // A capsule is judged against the edge alone, with nothing behind it.
        Kind::Link(link) if other.is_sharp() || other.is_ball() => link.depth,
        Kind::Link(_) => 0.0,
        _ if own.can_hold(other) && other.is_bare_point() => own.shell(),
        _ if own.can_hold(other) => 0.0,
        _ => own.body.thickness,
    };
    let in_curve = |own: &Piece, other: &Piece| match own.is_profile() && !matches!(other.kind, Kind::HalfSpace) {
        true => own.body.thickness + other.radius,
        false => f64::INFINITY,
    };
    let [one, two] = pieces;
    (share(one, two) + share(two, one)).min(in_curve(one, two)).min(in_curve(two, one))
}
