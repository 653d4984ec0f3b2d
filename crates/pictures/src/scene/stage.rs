//! The layout of a scene's picture, and its axes.

use super::camera::{Bounds, Camera, Survey, basis};
use super::{Point, Scene};
use crate::axis::{Axis, Plot};
use crate::canvas::{Align, Canvas, Pen};
use crate::colour::{GREY, GRID, INK, tint};
use crate::geometry::{Pixel, Rect, between, dot, length, offset, unit};
use crate::text::text_width;
use crate::{Key, Picture, legend};

/// Reached only where a size has overflowed.
const MOST_TICKS: f64 = 40.0;

/// Where a scene lies on its picture.
#[derive(Clone)]
pub(super) struct Stage {
    pub camera: Camera,
    pub bounds: Bounds,
    /// Pixels to the metre.
    pub scale: f64,
    /// The height of text, which sets the size of all that is not to scale.
    pub text: f64,
    /// Where items may be drawn.
    pub rect: Rect,
    size: [f64; 2],
}

impl Stage {
    /// Makes room for all that was surveyed, or else for `window`, in a plot whose longer side has `side` pixels.
    pub(super) fn new(survey: &Survey, window: Option<Bounds>, scene: &Scene, side: f64, text: f64) -> Self {
        let camera = Camera::choose(survey, scene.up, scene.from);
        let flat = camera.plane.is_some();
        let bounds = match window {
            _ if flat => window.unwrap_or(survey.bounds).padded(0.11, 0.6),
            Some(window) => window.padded(0.06, 0.3),
            None => survey.room(0.08, 0.45, camera.vertical),
        };
        let extent = camera.extent(&bounds);
        let scale = side / extent[0].max(extent[1] * 1.15);
        // An oblique view has its ticks inside the area that is drawn on.
        let (left, inset) = if flat { (6.0 * text, 0.0) } else { (2.0 * text, 8.0 * text) };
        let (width, height) = (extent[0] * scale + inset, extent[1] * scale + 0.4 * inset);
        let whole_width = left + width + legend::width(&scene.keys, text);
        let spare = (text_width(&scene.title, 1.25 * text).min(1.4 * side) + 2.0 * text - whole_width).max(0.0);
        let (left, top) = ((left + spare / 2.0).round(), (3.3 * text).round());
        let rect = Rect::new(left, top, left + width.round(), top + height.round());
        let size = [whole_width + spare, rect.bottom + if flat { 3.5 } else { 1.0 } * text];
        Self { camera, bounds, scale, text, rect, size }
    }

    pub(super) fn pixel(&self, point: Point) -> Pixel {
        let [x, y] = self.camera.project(between(self.bounds.centre(), point));
        let lift = if self.camera.plane.is_some() { 0.0 } else { 1.3 * self.text };
        offset(self.rect.centre(), [x * self.scale, -y * self.scale - lift], 1.0)
    }

    /// A point's pixel, and how many pixels nearer it is than the middle of the bounds.
    pub(super) fn seen(&self, point: Point) -> Point {
        let [x, y] = self.pixel(point);
        [x, y, dot(between(self.bounds.centre(), point), self.camera.out) * self.scale]
    }

    /// A direction in the axes of [`Self::seen`].
    pub(super) fn turned(&self, along: Point) -> Point {
        let [x, y] = self.heading(along);
        [x, y, dot(along, self.camera.out)]
    }

    /// A direction as seen, in the axes of the picture.
    pub(super) fn heading(&self, along: Point) -> Pixel {
        let [x, y] = self.camera.project(along);
        [x, -y]
    }

    /// Clear of the ticks of the vertical axis.
    pub(super) fn room_for_names(&self) -> Rect {
        let left = self.bounds.corners().into_iter().map(|corner| self.pixel(corner)[0]).fold(f64::INFINITY, f64::min);
        Rect { left, ..self.rect }
    }

    /// A picture with the axes and the legend on it.
    pub(super) fn backdrop(&self, keys: &[Key]) -> Picture {
        let mut picture = Picture::blank(self.size[0], self.size[1]);
        let mut canvas = Canvas::new(&mut picture);
        match self.camera.plane {
            Some(plane) => self.flat_axes(&mut canvas, plane),
            None => self.oblique_axes(&mut canvas),
        }
        legend::draw(&mut canvas, keys, self.rect, self.text);
        drop(canvas);
        picture
    }

    /// The unit of the ticks, and how many of it make a metre.
    fn unit(&self) -> (&'static str, f64) {
        let reach = self.bounds.corners().into_iter().flatten().map(f64::abs).fold(0.0, f64::max);
        if reach < 0.03 { ("mm", 1e3) } else { ("m", 1.0) }
    }

    fn label(&self, axis: usize) -> String {
        format!("{} ({})", ["x", "y", "z"][axis], self.unit().0)
    }

    /// An axis in metres, whose ticks are labelled in the unit and lie at least `spacing` text heights apart.
    fn axis(&self, axis: usize, spacing: f64) -> Axis {
        let (range, factor) = ([self.bounds.low[axis], self.bounds.high[axis]], self.unit().1);
        let ticks = (self.bounds.size()[axis] * self.scale / (spacing * self.text)).min(MOST_TICKS);
        let mut axis = Axis::new(Some(range.map(|end| end * factor)), 0.0, ticks);
        let values = axis.ticks.iter_mut().map(|tick| &mut tick.0).chain([&mut axis.low, &mut axis.high]);
        values.for_each(|value| *value /= factor);
        axis
    }

    fn flat_axes(&self, canvas: &mut Canvas, [x, y]: [usize; 2]) {
        let plot = Plot { rect: self.rect, x: self.axis(x, 3.6), y: self.axis(y, 3.6), text: self.text };
        plot.grid(canvas);
        plot.side(canvas, &self.label(y), self.rect.left - 1.4 * self.text - plot.y.width(0.9 * self.text));
        plot.foot(canvas, &self.label(x));
    }

    /// The floor and the two far walls of the bounds, ruled at the ticks.
    fn oblique_axes(&self, canvas: &mut Canvas) {
        let Bounds { low, high } = self.bounds;
        let [far, near]: [Point; 2] = [true, false]
            .map(|far| std::array::from_fn(|i| if (self.camera.out[i] > 0.0) == far { low[i] } else { high[i] }));
        let axes = [0, 1, 2].map(|axis| self.axis(axis, if axis == self.camera.vertical { 3.6 } else { 4.6 }));
        for (a, b) in [(0, 1), (1, 2), (2, 0)] {
            let at = |along_a: f64, along_b: f64| self.pixel(with(with(far, a, along_a), b, along_b));
            let pane = [
                at(low[a], low[b]),
                at(high[a], low[b]),
                at(high[a], high[b]),
                at(low[a], high[b]),
                at(low[a], low[b]),
            ];
            canvas.polygon(&pane[..4], tint(GRID, 0.25), 1.0);
            let pen = Pen::solid(GRID, 1.3);
            axes[a].ticks.iter().for_each(|tick| canvas.line(&[at(tick.0, low[b]), at(tick.0, high[b])], pen));
            axes[b].ticks.iter().for_each(|tick| canvas.line(&[at(low[a], tick.0), at(high[a], tick.0)], pen));
            canvas.line(&pane, Pen::solid(tint(GREY, 0.6), 1.3));
        }
        let vertical = self.camera.vertical;
        let level = [(vertical + 1) % 3, (vertical + 2) % 3];
        let (mut taken, bottom) = (Vec::new(), if self.camera.zenith[vertical] > 0.0 { low } else { high });
        for (axis, other) in [(level[0], level[1]), (level[1], level[0])] {
            let outwards = self.heading(basis(other).map(|x| x * (near[other] - far[other]).signum()));
            // In a level view the floor is a line, and the ticks go below it.
            let (corner, outwards) = match self.camera.out[vertical].abs() < 0.05 {
                true => (with(with(far, other, near[other]), vertical, bottom[vertical]), [0.0, 1.0]),
                false => (with(far, other, near[other]), unit(outwards)),
            };
            self.ruler(canvas, axis, &axes[axis], corner, outwards, &mut taken);
        }
        let [first, second] = level.map(|axis| with(far, axis, near[axis]));
        let leftmost = if self.pixel(first)[0] < self.pixel(second)[0] { first } else { second };
        self.ruler(canvas, vertical, &axes[vertical], leftmost, [-1.0, 0.0], &mut taken);
    }

    /// Labels the edge that runs along an axis through `corner`, leaving out ticks that would touch earlier ones.
    fn ruler(
        &self,
        canvas: &mut Canvas,
        index: usize,
        axis: &Axis,
        corner: Point,
        outwards: Pixel,
        taken: &mut Vec<Rect>,
    ) {
        // An axis that is seen nearly end on has no room for ticks.
        if length(self.heading(basis(index))) < 0.2 {
            return;
        }
        let size = 0.8 * self.text;
        let at = |value: f64| self.pixel(with(corner, index, value));
        let along = unit(between(at(axis.low), at(axis.high)));
        let across = unit(offset(outwards, along, -dot(outwards, along)));
        // How far a box reaches across the edge from its centre.
        let reach = |width: f64, height: f64| (across[0].abs() * width + across[1].abs() * height) / 2.0;
        for (value, label) in &axis.ticks {
            let (end, width) = (offset(at(*value), outwards, 0.35 * self.text), text_width(label, size));
            let centre = offset(end, across, 0.2 * self.text + reach(width, size));
            let rect = Rect::around(centre, width + 4.0, size);
            canvas.line(&[at(*value), end], Pen::solid(GREY, 1.3));
            if !taken.iter().any(|other| other.overlaps(rect)) && length(centre).is_finite() {
                canvas.text(label, centre, size, Align::Centre, INK);
                taken.push(rect);
            }
        }
        let label = axis.labelled(&self.label(index), self.text, 20.0 * self.text);
        let (middle, clear) = (at(axis.low.midpoint(axis.high)), 0.8 * self.text + 2.0 * reach(axis.width(size), size));
        if index == self.camera.vertical {
            canvas.upright_text(&label, offset(middle, across, clear + 0.5 * self.text), self.text, INK);
        } else {
            let centre = offset(middle, across, clear + reach(text_width(&label, self.text), self.text));
            canvas.text(&label, centre, self.text, Align::Centre, INK);
        }
    }
}

fn with(mut point: Point, axis: usize, value: f64) -> Point {
    point[axis] = value;
    point
}
