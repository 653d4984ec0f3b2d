//! Things in space, drawn to one scale, flat if they lie in a plane.

mod animation;
mod camera;
mod depth;
mod follow;
mod framing;
mod labels;
mod mesh;
mod opaque;
mod paint;
mod palette;
mod shading;
mod stage;
mod surface;
mod walls;

use std::sync::Arc;

pub use animation::Animation;
pub use framing::Framing;
pub use mesh::Mesh;
pub use surface::Surface;

use crate::axis::{self, TEXT};
use crate::canvas::Canvas;
use crate::geometry::offset;
use crate::{Colour, Glyph, Key, Picture, Style};
use camera::{Camera, Survey};
use paint::Hidden;
use stage::Stage;

/// A point or a direction in space.
pub type Point = [f64; 3];

/// One thing in a [`Scene`]. Lengths are in metres, unless said otherwise.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "each variant's comment explains its fields")]
pub enum Item {
    /// A line through the points, or a mark at each; one that is not finite breaks it.
    Line { points: Vec<Point>, colour: Colour, style: Style },
    /// A line that is drawn thin if it would otherwise fill the picture.
    Path { points: Vec<Point>, colour: Colour },
    /// A flat face.
    Face { corners: Vec<Point>, colour: Colour },
    /// A sphere.
    Ball { centre: Point, radius: f64, colour: Colour },
    /// A surface in space.
    Solid(Solid),
    /// A sign, along a unit vector if it has a direction. A flat view sees a pin end on, and a block from the side.
    Sign { at: Point, along: Point, glyph: Glyph, colour: Colour },
    /// A dot whose radius is `size` times the height of the text.
    Dot { at: Point, size: f64, colour: Colour },
    /// A zigzag.
    Spring { ends: [Point; 2], colour: Colour },
    /// An endless plane, with the unit normal of its free side. It ends where it meets other walls.
    Wall { at: Point, normal: Point },
    /// An endless line, along a unit vector.
    Rail { at: Point, along: Point },
    /// An arrow along a unit vector, of the same length at any scale.
    Arrow { at: Point, along: Point, colour: Colour },
    /// A cylinder along the third of these unit axes, with the other two marked, of the same size at any scale.
    Cylinder { at: Point, axes: [Point; 3], colour: Colour },
    /// A name, put where it is near the point and covers least.
    Label { at: Point, text: String },
}

/// A surface in its place.
#[derive(Clone, Debug)]
pub struct Solid {
    /// In its own axes.
    pub surface: Arc<Surface>,
    /// Where its origin is.
    pub at: Point,
    /// Where its unit vectors go. They may stretch it, or mirror it.
    pub axes: [Point; 3],
    /// Of its shades and its outline.
    pub colour: Colour,
    /// Whether it is see-through in any view, and tinted less.
    pub faint: bool,
    /// Whether it is round about its z axis, so that a view can be flat if that lies in the plane.
    pub round: bool,
}

impl Solid {
    fn place(&self, local: Point) -> Point {
        (0..3).fold(self.at, |point, axis| offset(point, self.axes[axis], local[axis]))
    }

    fn vertices(&self) -> impl Iterator<Item = Point> {
        self.surface.vertices.iter().map(|&vertex| self.place(vertex))
    }
}

/// Things in space.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    /// Written above it.
    pub title: String,
    /// Flat scenes draw later items on top.
    pub items: Vec<Item>,
    /// The legend.
    pub keys: Vec<Key>,
    /// The direction that is up, if there is one.
    pub up: Option<Point>,
    /// The direction from the items to the camera, if it is not to be chosen.
    pub from: Option<Point>,
    /// Whether shapes hide nothing, as in a flat view.
    pub see_through: bool,
}

impl Scene {
    /// The longest side of the box around its items.
    pub fn size(&self) -> f64 {
        Survey::new(self.items.iter().cloned()).bounds.longest()
    }

    /// The axis that it is seen along, if it is flat.
    pub fn line_of_sight(&self) -> Option<usize> {
        Camera::choose(&Survey::new(self.items.iter().cloned()), self.up, self.from).plane.map(|[x, y]| 3 - x - y)
    }

    /// Draws it.
    pub fn draw(&self) -> Picture {
        let stage = Stage::new(&Survey::new(self.items.iter().cloned()), None, self, 1100.0, TEXT);
        let mut picture = stage.backdrop(&self.keys);
        let mut canvas = Canvas::new(&mut picture);
        let area = canvas.area();
        axis::title(&mut canvas, &self.title, area, TEXT);
        let hidden = if self.see_through { Hidden::Shown } else { Hidden::Faint };
        paint::items(&mut canvas, &stage, &self.items, hidden);
        drop(canvas);
        labels::place(&mut picture, &stage, &self.items);
        picture
    }
}
