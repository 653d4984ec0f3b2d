//! Small signs, of the same size at any scale.

use std::f64::consts::TAU;

use crate::canvas::{Canvas, Pen};
use crate::colour::{Colour, PAPER};
use crate::geometry::{Pixel, length, offset, unit};

/// A sign that stands at a point. The first three lie along a direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Glyph {
    /// A ring when seen end on, and otherwise a short barrel on its pin.
    Pin,
    /// A rectangle on a line.
    Block,
    /// A long barrel on a line.
    Sleeve,
    /// A dot within a ring.
    Target,
    /// A cross within a ring.
    Cross,
    /// A hollow diamond.
    Diamond,
    /// A six-pointed asterisk.
    Asterisk,
    /// A filled square.
    Square,
    /// A triangle that hangs from the point, on hatched ground.
    Support,
}

impl Glyph {
    /// `heading` is its direction as seen, shorter the more that points at the viewer. `size` is the height of text.
    pub(crate) fn draw(self, canvas: &mut Canvas, at: Pixel, heading: Pixel, colour: Colour, size: f64) {
        let is_end_on = length(heading) < 0.2;
        let along = if matches!(self, Self::Pin | Self::Block | Self::Sleeve) && !is_end_on {
            unit(heading)
        } else {
            [1.0, 0.0]
        };
        let mut sketch = Sketch { canvas, at, along, colour, size };
        match self {
            Self::Pin | Self::Sleeve if is_end_on => sketch.ring(0.26),
            Self::Pin => sketch.barrel(0.2, 0.75),
            Self::Sleeve => sketch.barrel(0.5, 1.2),
            Self::Block => {
                sketch.plate(&[[-0.55, -0.28], [0.55, -0.28], [0.55, 0.28], [-0.55, 0.28]], PAPER);
                sketch.stroke(&[[-0.9, 0.0], [0.9, 0.0]]);
            }
            Self::Target => {
                sketch.ring(0.32);
                sketch.canvas.disc(at, 0.15 * size, colour);
            }
            Self::Cross => {
                sketch.ring(0.36);
                [-0.22, 0.22].into_iter().for_each(|rise| sketch.stroke(&[[-0.22, -rise], [0.22, rise]]));
            }
            Self::Diamond => sketch.plate(&[[-0.4, 0.0], [0.0, -0.4], [0.4, 0.0], [0.0, 0.4]], PAPER),
            Self::Asterisk => {
                for (sin, cos) in [0.0, 1.0, 2.0].map(|step| (step * TAU / 6.0).sin_cos()) {
                    sketch.stroke(&[-0.42, 0.42].map(|reach| [reach * cos, reach * sin]));
                }
            }
            Self::Square => sketch.plate(&[[-0.2, -0.2], [0.2, -0.2], [0.2, 0.2], [-0.2, 0.2]], colour),
            Self::Support => {
                sketch.stroke(&[[-0.42, 0.72], [0.0, 0.0], [0.42, 0.72]]);
                sketch.stroke(&[[-0.65, 0.72], [0.65, 0.72]]);
                [-0.45, -0.12, 0.21, 0.54].into_iter().for_each(|x| sketch.stroke(&[[x, 0.72], [x - 0.22, 0.97]]));
            }
        }
    }
}

/// Draws in a glyph's own axes and unit.
struct Sketch<'a, 'b> {
    canvas: &'a mut Canvas<'b>,
    at: Pixel,
    along: Pixel,
    colour: Colour,
    size: f64,
}

impl Sketch<'_, '_> {
    fn pixels(&self, points: &[[f64; 2]]) -> Vec<Pixel> {
        let across = [-self.along[1], self.along[0]];
        points.iter().map(|[x, y]| offset(offset(self.at, self.along, x * self.size), across, y * self.size)).collect()
    }

    fn stroke(&mut self, points: &[[f64; 2]]) {
        self.canvas.line(&self.pixels(points), Pen::solid(self.colour, (0.07 * self.size).max(1.0)));
    }

    fn plate(&mut self, corners: &[[f64; 2]], fill: Colour) {
        self.canvas.polygon(&self.pixels(corners), fill, 1.0);
        self.stroke(&[corners, &corners[..1]].concat());
    }

    fn ring(&mut self, radius: f64) {
        self.canvas.disc(self.at, radius * self.size, self.colour);
        self.canvas.disc(self.at, (radius - 0.08) * self.size, PAPER);
    }

    /// With round ends, on a line that sticks out of them.
    fn barrel(&mut self, half_length: f64, reach: f64) {
        self.stroke(&[[-reach, 0.0], [reach, 0.0]]);
        let axis = self.pixels(&[[-half_length, 0.0], [half_length, 0.0]]);
        self.canvas.line(&axis, Pen::solid(self.colour, 0.48 * self.size));
        self.canvas.line(&axis, Pen::solid(PAPER, 0.33 * self.size));
    }
}
