//! Finds the features of two pieces, and the margins within which they stay the right ones.

mod axis;
mod candidates;
mod container;
mod convex;
mod coplanar;
mod interior;
mod newcomers;
mod profile;
mod profiles;
mod region;
mod rims;
mod search;
mod sharp;
mod tangents;
mod wall;

use dalembert_system::Diagnostic;

pub use self::search::Slack;
pub(crate) use self::{
    newcomers::admit,
    search::{Memory, Motion, Purpose, Search},
};
use crate::{
    feature::{Element, Feature},
    shape::{Kind, Piece},
};

pub(crate) fn find(search: &mut Search) -> Result<(), Diagnostic> {
    let pieces = search.at.pieces;
    let side = |test: fn(&Piece) -> bool| (0..2).find(|&side| test(pieces[side]));
    if let Some(side) = side(|piece| matches!(piece.kind, Kind::Interior)) {
        interior::find(search, side);
        return Ok(());
    }
    coplanar::check(search)?;
    if let Some(side) = side(|piece| matches!(piece.kind, Kind::HalfSpace)) {
        wall::find(search, side, 0, None);
    } else if let Some(side) = container::which(search)? {
        container::find(search, side)?;
    } else if pieces.iter().all(|piece| piece.is_ball()) {
        if search.size > 0.0 || search.is_distance() {
            search.add(Feature::new(0, Element::Vertex(0), Element::Vertex(0)));
        }
    } else if pieces.iter().all(|piece| piece.is_profile()) {
        profiles::find(search, None);
    } else if let Some(side) = side(Piece::is_profile) {
        profile::find(search, side, false);
    } else if pieces.iter().all(|piece| piece.is_sharp()) {
        sharp::find(search);
    } else {
        convex::find(search)?;
    }
    Ok(())
}
