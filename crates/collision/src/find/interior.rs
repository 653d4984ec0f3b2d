//! Whether a shape is buried in a concave polygon, whose edges would not notice it.

use super::search::Search;
use crate::feature::{Element, Feature};

/// The distance of the other's probe from the outline, which is negative inside.
pub(super) fn find(search: &mut Search, side: usize) {
    if !search.is_distance() {
        return;
    }
    let at = search.at;
    let (outline, probe) = (&at.pieces[side].core, at.point(1 - side, at.pieces[1 - side].body.probe));
    let faces = outline.faces.iter().enumerate().filter(|(_, face)| face.covers(probe, 0.0));
    let faces = faces.map(|(index, face)| (face.height(probe).abs(), Element::Face(index), false));
    let plane = at.plane(side);
    let vertices = outline.vertices.iter().enumerate().map(|(index, vertex)| {
        let height: f64 = vertex.faces.iter().map(|&face| outline.faces[face].height(probe)).sum();
        ((probe - vertex.at).across(plane).length(), Element::Vertex(index), height < 0.0)
    });
    if let Some((_, element, is_inside)) = faces.chain(vertices).min_by(|a, b| a.0.total_cmp(&b.0)) {
        search.add(Feature::new(side, element, Element::Probe).within(is_inside.then_some(side)));
    }
}
