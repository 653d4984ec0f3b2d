//! The view that a picture would take of some items, for renderers that are not ours.

use super::camera::{Bounds, Camera, Survey};
use super::{Item, Point, walls};

/// Where things are, and from where they are best seen.
#[derive(Clone, Copy, Debug)]
pub struct Framing {
    /// The least corner of the box around them.
    pub low: Point,
    /// The greatest.
    pub high: Point,
    /// The unit vectors to the right, up the picture, and towards the viewer.
    pub axes: [Point; 3],
    /// The axis of the world that is drawn upright, or its opposite.
    pub zenith: Point,
    /// Whether they lie in one plane, and are seen straight on.
    pub is_flat: bool,
}

impl Framing {
    /// `from` points to the viewer, if the user has chosen that.
    pub fn new(items: impl Iterator<Item = Item>, up: Option<Point>, from: Option<Point>) -> Self {
        let survey = Survey::new(items);
        let (camera, Bounds { low, high }) = (Camera::choose(&survey, up, from), survey.bounds);
        Self {
            low,
            high,
            axes: [camera.right, camera.up, camera.out],
            zenith: camera.zenith,
            is_flat: camera.plane.is_some(),
        }
    }

    /// The longest side of the box.
    pub fn size(&self) -> f64 {
        self.bounds().longest()
    }

    /// The corners of the part of a wall that is worth drawing. `others` are the point and the normal of each wall
    /// that may cut it.
    pub fn wall(&self, at: Point, normal: Point, others: &[(Point, Point)]) -> Vec<Point> {
        walls::wall(at, normal, others, &self.room())
    }

    /// Points whose outermost two are the ends of the part of a rail that is worth drawing.
    pub fn rail(&self, at: Point, along: Point) -> Vec<Point> {
        walls::rail(at, along, &self.room())
    }

    fn bounds(&self) -> Bounds {
        Bounds { low: self.low, high: self.high }
    }

    fn room(&self) -> Bounds {
        self.bounds().padded(0.15, 0.8)
    }
}
