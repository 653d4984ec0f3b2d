//! Draws the items of a scene, from back to front.

use std::f64::consts::TAU;

use super::depth::DepthBuffer;
use super::shading::{Projected, flattened};
use super::stage::Stage;
use super::{Item, Point, opaque, walls};
use crate::Glyph;
use crate::canvas::{Canvas, Pen};
use crate::colour::{AXES, Colour, GREY, INK, PAPER, tint, visible};
use crate::geometry::{Pixel, between, dot, extremes, length, offset, unit};
use crate::legend::Style;

/// The opacity of what is [`Hidden::Faint`].
const FAINT: f64 = 0.35;

/// What becomes of the lines and signs that lie behind a shape in space.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Hidden {
    /// Shapes are see-through.
    Shown,
    /// They show faintly, and arrows in full.
    Faint,
    Omitted,
}

pub(super) fn items(canvas: &mut Canvas, stage: &Stage, items: &[Item], hidden: Hidden) {
    let hidden = if stage.camera.plane.is_some() { Hidden::Shown } else { hidden };
    let walls = items.iter().filter_map(|item| match item {
        Item::Wall { at, normal } => Some((*at, *normal)),
        _ => None,
    });
    let walls: Vec<_> = walls.collect();
    let others = items.iter().filter(|item| hidden == Hidden::Shown || !opaque::is_opaque(item));
    let mut ordered: Vec<_> = others.map(|item| (layer(item), depth(item, stage), item)).collect();
    ordered.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let (behind, in_front) = ordered.split_at(ordered.partition_point(|it| it.0 == 0));
    canvas.within(stage.rect, |canvas| {
        let (size, nothing) = (mark_size(stage, items), DepthBuffer::default());
        let mut painter = Painter { canvas, stage, size, walls: &walls, depths: &nothing, hidden };
        painter.plumb_lines(items);
        behind.iter().for_each(|(_, _, item)| painter.item(item));
        let depths = (hidden != Hidden::Shown)
            .then(|| opaque::draw(painter.canvas, stage, items, &walls, (0.06 * size).max(1.0)));
        painter.depths = depths.as_ref().unwrap_or(&nothing);
        in_front.iter().for_each(|(_, _, item)| painter.item(item));
    });
}

/// Marks shrink when there are many, and when many signs share a small part of the picture.
fn mark_size(stage: &Stage, items: &[Item]) -> f64 {
    let dots = items.iter().filter(|item| matches!(item, Item::Dot { .. })).count();
    let signs = items.iter().filter_map(|item| if let Item::Sign { at, .. } = item { Some(*at) } else { None });
    let signs: Vec<Point> = signs.collect();
    let size = stage.text * (15.0 / dots.max(signs.len()) as f64).sqrt().clamp(0.5, 1.0);
    let extent = signs.iter().map(|&at| length(between(signs[0], at)) * stage.scale).fold(0.0, f64::max);
    let room = (extent / (3.5 * (signs.len() as f64).sqrt())).max(0.3 * stage.text);
    if signs.len() > 12 { size.min(room) } else { size }
}

/// Opaque shapes come between the first layer and the second. See-through ones lie behind all lines.
fn layer(item: &Item) -> u8 {
    match item {
        Item::Wall { .. } | Item::Rail { .. } => 0,
        Item::Face { .. } | Item::Ball { .. } | Item::Solid(_) | Item::Cylinder { .. } => 1,
        Item::Sign { glyph: Glyph::Support, .. } => 2,
        // These are small enough to show on top of another sign.
        Item::Sign { glyph: Glyph::Pin | Glyph::Target, .. } => 6,
        Item::Line { style: Style::Dots | Style::Rings, .. } | Item::Sign { .. } | Item::Label { .. } => 5,
        Item::Line { .. } | Item::Path { .. } | Item::Spring { .. } => 2,
        Item::Arrow { .. } => 3,
        Item::Dot { .. } => 4,
    }
}

fn depth(item: &Item, stage: &Stage) -> f64 {
    let towards = |point: &Point| dot(*point, stage.camera.out);
    match item {
        _ if stage.camera.plane.is_some() => 0.0,
        Item::Face { corners, .. } => corners.iter().map(towards).sum::<f64>() / corners.len() as f64,
        Item::Ball { centre: at, .. } | Item::Dot { at, .. } | Item::Sign { at, .. } => towards(at),
        Item::Solid(solid) => towards(&solid.at),
        _ => 0.0,
    }
}

struct Painter<'a, 'b> {
    canvas: &'a mut Canvas<'b>,
    stage: &'a Stage,
    /// The unit of all that is not to scale: the height of the text, or less in a crowd.
    size: f64,
    walls: &'a [(Point, Point)],
    /// Of the opaque shapes.
    depths: &'a DepthBuffer,
    hidden: Hidden,
}

impl Painter<'_, '_> {
    fn item(&mut self, item: &Item) {
        let (stage, text) = (self.stage, self.size);
        match *item {
            Item::Line { ref points, colour, style: style @ (Style::Dots | Style::Rings) } => {
                for &at in points {
                    self.mark(at, |painter, at| style.draw(painter.canvas, &[at], visible(colour), text));
                }
            }
            Item::Line { ref points, colour, style } => {
                self.line(&self.seen(points), |canvas, line| style.draw(canvas, line, visible(colour), text));
            }
            Item::Path { ref points, colour } => {
                let style = Style::for_line(&self.pixels(points), stage.rect);
                self.line(&self.seen(points), |canvas, line| style.draw(canvas, line, colour, text));
            }
            Item::Face { ref corners, colour } => self.face(self.pixels(corners), colour, 0.13),
            Item::Ball { centre, radius, colour } => {
                let on_rim = |step: u32| <[f64; 2]>::from((TAU * f64::from(step) / 72.0).sin_cos());
                let rim = (0..72)
                    .step_by(if radius * stage.scale < 20.0 { 3 } else { 1 })
                    .map(|step| offset(stage.pixel(centre), on_rim(step), radius * stage.scale));
                self.face(rim.collect(), colour, 0.2);
            }
            Item::Solid(ref solid) => {
                let pen = self.pen(visible(solid.colour), 0.07);
                Projected::new(solid, stage).draw_see_through(self.canvas, stage, self.depths, pen);
            }
            Item::Sign { at, along, glyph, colour } => {
                self.mark(at, |painter, at| glyph.draw(painter.canvas, at, stage.heading(along), colour, text));
            }
            Item::Dot { at, size, colour } => self.mark(at, |painter, at| {
                painter.canvas.disc(at, (size + 0.05) * text, PAPER);
                painter.canvas.disc(at, size * text, colour);
            }),
            Item::Spring { ends, colour } => self.spring(ends.map(|end| stage.seen(end)), colour),
            Item::Wall { at, normal } => self.wall(at, normal),
            Item::Rail { at, along } => {
                let ends = outermost(&self.pixels(&walls::rail(at, along, &stage.bounds)), stage.heading(along));
                ends.iter().for_each(|ends| Style::Dashed.draw(self.canvas, ends, GREY, text));
            }
            Item::Arrow { at, along, colour } if self.hidden == Hidden::Faint => {
                self.arrow(stage.pixel(at), stage.heading(along), colour);
            }
            Item::Arrow { at, along, colour } => {
                self.mark(at, |painter, at| painter.arrow(at, stage.heading(along), colour))
            }
            Item::Cylinder { at, axes, colour } => {
                // It stands out from its point by about its radius.
                let front = offset(at, stage.camera.out, text / stage.scale);
                self.mark(front, |painter, at| painter.cylinder(at, axes.map(|axis| stage.heading(axis)), colour));
            }
            Item::Label { .. } => {}
        }
    }

    /// Draws the parts of a line that are to be seen.
    fn line(&mut self, line: &[Point], draw: impl Fn(&mut Canvas, &[Pixel])) {
        let [in_view, behind] = self.depths.split(line);
        if self.hidden == Hidden::Faint {
            self.canvas.faded(FAINT, |canvas| draw(canvas, &flattened(&behind)));
        }
        draw(self.canvas, &flattened(&in_view));
    }

    /// Draws something small, which is in view or hidden as a whole.
    fn mark(&mut self, at: Point, draw: impl FnOnce(&mut Painter, Pixel)) {
        let seen @ [x, y, _] = self.stage.seen(at);
        if self.depths.shows(seen, 0.4 * self.size) {
            draw(self, [x, y]);
        } else if self.hidden == Hidden::Faint {
            let Self { stage, size, walls, depths, hidden, .. } = *self;
            self.canvas
                .faded(FAINT, |canvas| draw(&mut Painter { canvas, stage, size, walls, depths, hidden }, [x, y]));
        }
    }

    /// In an oblique view, a line from each dot down to the floor shows how far back it lies.
    fn plumb_lines(&mut self, items: &[Item]) {
        let (stage, axis) = (self.stage, self.stage.camera.vertical);
        let dots = items.iter().filter_map(|item| if let Item::Dot { at, .. } = item { Some(*at) } else { None });
        if stage.camera.plane.is_some() || dots.clone().count() > 8 {
            return;
        }
        for at in dots {
            let mut foot = at;
            foot[axis] = if stage.camera.zenith[axis] > 0.0 { stage.bounds.low[axis] } else { stage.bounds.high[axis] };
            let colour = tint(GREY, 0.6);
            self.canvas.line(&self.pixels(&[at, foot]), Pen { colour, width: 1.0, dashed: true });
            self.canvas.disc(stage.pixel(foot), 0.12 * stage.text, colour);
        }
    }

    fn pixels(&self, points: &[Point]) -> Vec<Pixel> {
        points.iter().map(|&point| self.stage.pixel(point)).collect()
    }

    fn seen(&self, points: &[Point]) -> Vec<Point> {
        points.iter().map(|&point| self.stage.seen(point)).collect()
    }

    fn pen(&self, colour: Colour, width: f64) -> Pen {
        Pen::solid(colour, (width * self.size).max(1.0))
    }

    fn face(&mut self, mut corners: Vec<Pixel>, colour: Colour, opacity: f64) {
        self.canvas.polygon(&corners, colour, opacity);
        corners.extend(corners.first().copied());
        self.canvas.line(&corners, self.pen(visible(colour), 0.075));
    }

    /// Seen edge on, a line with hatching behind it; otherwise a sheet.
    fn wall(&mut self, at: Point, normal: Point) {
        let corners = self.pixels(&walls::wall(at, normal, self.walls, &self.stage.bounds));
        if self.stage.camera.plane.is_none() {
            return self.face(corners, GREY, 0.12);
        }
        let (free, pitch) = (self.stage.heading(normal), 0.55 * self.size);
        let along = [-free[1], free[0]];
        let Some([first, last]) = outermost(&corners, along) else { return };
        // Hatching is counted from the wall's origin, so that it moves with the wall.
        let origin = self.stage.pixel(at);
        let [from, to] = [first, last].map(|end| dot(between(origin, end), along) / pitch);
        for step in (from.ceil() as i32..=to.floor() as i32).take(1000) {
            let foot = offset(origin, along, f64::from(step) * pitch);
            self.canvas.line(&[foot, offset(foot, offset(free, along, 1.0), -0.8 * pitch)], self.pen(GREY, 0.05));
        }
        self.canvas.line(&[first, last], self.pen(INK, 0.1));
    }

    fn spring(&mut self, [from, to]: [Point; 2], colour: Colour) {
        const BENDS: u32 = 12;
        let along = between(from, to);
        let (across, width) = (unit([-along[1], along[0], 0.0]), 0.35 * self.size);
        let on_axis = |fraction: f64| offset(from, along, fraction);
        let coiled = (7.0 * self.size / along[0].hypot(along[1])).min(0.7);
        let lead = (1.0 - coiled) / 2.0;
        let bend = |index: u32| {
            let fraction = lead + coiled * (f64::from(index) + 0.5) / f64::from(BENDS);
            offset(on_axis(fraction), across, if index.is_multiple_of(2) { width } else { -width })
        };
        let points: Vec<Point> =
            [from, on_axis(lead)].into_iter().chain((0..BENDS).map(bend)).chain([on_axis(1.0 - lead), to]).collect();
        let pen = self.pen(colour, 0.085);
        self.line(&points, |canvas, line| canvas.line(line, pen));
    }

    fn cylinder(&mut self, centre: Pixel, [x, y, z]: [Pixel; 3], colour: Colour) {
        let (radius, half_length) = (0.95 * self.size, 1.25 * self.size);
        let radial = |angle: f64| offset(x.map(|part| part * angle.cos()), y, angle.sin());
        let ends = [-half_length, half_length].map(|along| offset(centre, z, along));
        // The outline runs along the two lines of the surface that lie farthest from the axis, as seen.
        let across = [-z[1], z[0]];
        let widest = radial(dot(y, across).atan2(dot(x, across)));
        let side = [(0, radius), (1, radius), (1, -radius), (0, -radius)];
        let side = side.map(|(end, out)| offset(ends[end], widest, out));
        self.canvas.polygon(&side, colour, 0.2);
        side.chunks(2).for_each(|edge| self.canvas.line(edge, self.pen(colour, 0.075)));
        for end in ends {
            self.face(
                (0..48).map(|step| offset(end, radial(TAU * f64::from(step) / 48.0), radius)).collect(),
                colour,
                0.2,
            );
            for (axis, colour) in [x, y].into_iter().zip(AXES) {
                self.canvas.line(&[end, offset(end, axis, radius)], self.pen(colour, 0.08));
            }
        }
    }

    fn arrow(&mut self, from: Pixel, heading: Pixel, colour: Colour) {
        if length(heading) < 0.15 {
            return;
        }
        let (along, head) = (unit(heading), 0.36 * self.size);
        let tip = offset(from, heading, 1.9 * self.size);
        let [left, right] =
            [0.35, -0.35].map(|side| offset(offset(tip, along, -head), [-along[1], along[0]], side * head));
        self.canvas.polygon(&[tip, left, right], colour, 1.0);
        self.canvas.line(&[from, tip, left, right, tip], self.pen(colour, 0.08));
    }
}

/// The two of some points on a line that lie farthest apart along it.
fn outermost(points: &[Pixel], along: Pixel) -> Option<[Pixel; 2]> {
    let (first, along) = (*points.first()?, unit(along));
    let ends = extremes(points.iter().map(|&point| dot(between(first, point), along)))?;
    Some(ends.map(|distance| offset(first, along, distance)))
}
