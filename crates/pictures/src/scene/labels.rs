//! Puts names beside their points, clear of each other and over as little ink as can be.

use std::f64::consts::TAU;

use super::Item;
use super::stage::Stage;
use crate::Picture;
use crate::canvas::{Align, Canvas, Pen};
use crate::colour::{GREY, INK, PAPER};
use crate::geometry::{Pixel, Rect, between, length, offset};
use crate::text::{fitted, text_width};

/// More names than this would hide the scene.
const MOST: usize = 120;
/// A point is not named if so many others are, within so many heights of text. Nobody could tell which name is whose.
const CROWD: (usize, f64) = (4, 2.0);
/// Of more names at one point, the others are counted.
const MOST_AT_A_POINT: usize = 4;

pub(super) fn place(picture: &mut Picture, stage: &Stage, items: &[Item]) {
    let named = gather(stage, items);
    let size = if named.len() > 25 { 0.7 } else { 0.9 } * stage.text;
    let mut chooser = Chooser {
        ink: Ink::new(picture, |pixel, before| is_dark(pixel) && before.iter().any(|other| differ(pixel, *other))),
        stage,
        anchors: named.iter().map(|name| name.0).collect(),
        taken: Vec::new(),
    };
    let dark = Ink::new(picture, |pixel, _| is_dark(pixel));
    let mut canvas = Canvas::new(picture);
    let mut served: Vec<Pixel> = Vec::new();
    for (at, names) in &named {
        if served.iter().filter(|&&other| length(between(other, *at)) < CROWD.1 * stage.text).count() >= CROWD.0 {
            continue;
        }
        let lines = wrapped(names, size);
        let width = lines.iter().map(|line| text_width(line, size)).fold(0.0, f64::max);
        let Some(rect) = chooser.take(*at, width + 0.3 * size, 1.05 * size * lines.len() as f64) else { continue };
        served.push(*at);
        if dark.under(rect) > 0.25 * rect.width() * rect.height() {
            canvas.polygon(&rect.corners(), PAPER, 0.6);
        }
        if length(between(*at, rect.nearest(*at))) > 0.9 * stage.text {
            canvas.line(&[*at, rect.nearest(*at)], Pen::solid(GREY, 1.2));
        }
        for (row, line) in lines.iter().enumerate() {
            canvas.text(
                line,
                [rect.centre()[0], rect.top + (row as f64 + 0.5) * 1.05 * size],
                size,
                Align::Centre,
                INK,
            );
        }
    }
    let labels = items.iter().filter(|item| matches!(item, Item::Label { .. })).count();
    if chooser.taken.len() < named.len() || named.iter().map(|name| name.1.len()).sum::<usize>() < labels {
        let corner = [canvas.area().right - size, canvas.area().bottom - size];
        canvas.text("some names are left out for lack of room", corner, size, Align::Right, GREY);
    }
}

/// The labels, with those at one point together.
fn gather<'a>(stage: &Stage, items: &'a [Item]) -> Vec<(Pixel, Vec<&'a str>)> {
    let labels = items.iter().filter_map(|item| match item {
        Item::Label { at, text } => Some((stage.pixel(*at), text.as_str())),
        _ => None,
    });
    let labels: Vec<_> = labels.collect();
    let mut named: Vec<(Pixel, Vec<&str>)> = Vec::new();
    for &(at, text) in labels.iter().step_by(labels.len().div_ceil(MOST).max(1)) {
        match named.iter_mut().find(|other| length(between(other.0, at)) < 2.0) {
            Some((_, names)) if names.contains(&text) => names.push(""),
            Some((_, names)) => names.push(text),
            None => named.push((at, vec![text])),
        }
    }
    named
}

fn wrapped(names: &[&str], size: f64) -> Vec<String> {
    let room = 11.0 * size;
    let mut lines: Vec<String> = Vec::new();
    let names = Vec::from_iter(names.iter().filter(|name| !name.is_empty()));
    let shown = if names.len() > MOST_AT_A_POINT { MOST_AT_A_POINT - 1 } else { names.len() };
    let rest = (shown < names.len()).then(|| format!("+ {} more", names.len() - shown));
    for name in names[..shown].iter().map(|name| fitted(name, size, room)).chain(rest) {
        match lines.last_mut() {
            Some(line) if text_width(line, size) + text_width(&name, size) < room => *line += &format!(", {name}"),
            Some(line) => {
                line.push(',');
                lines.push(name);
            }
            None => lines.push(name),
        }
    }
    lines
}

struct Chooser<'a> {
    /// Of lines and edges. A name may lie on the even face of a solid.
    ink: Ink,
    stage: &'a Stage,
    anchors: Vec<Pixel>,
    taken: Vec<Rect>,
}

impl Chooser<'_> {
    /// Reserves the best free place for a box near `at`.
    fn take(&mut self, at: Pixel, width: f64, height: f64) -> Option<Rect> {
        let (text, room) = (self.stage.text, self.stage.room_for_names());
        let candidate = |gap: f64, turn: u32| {
            let (sin, cos) = (TAU * f64::from(turn) / 24.0 - 0.25 * TAU / 2.0).sin_cos();
            let edge = (width / 2.0 / cos.abs()).min(height / 2.0 / sin.abs());
            let rect = Rect::around(offset(at, [cos, sin], gap * text + edge), width, height);
            // A name with no leader would seem to belong to the point that is nearest to it.
            let distance = |point: Pixel| length(between(point, rect.nearest(point)));
            let misleading = self.anchors.iter().any(|&other| other != at && distance(other) < distance(at).min(text));
            (self.ink.under(rect) / (0.03 * text * text) + gap + 3.0 * f64::from(misleading), rect)
        };
        let candidates =
            [0.5, 0.8, 1.5, 2.3, 3.2, 4.5, 6.0].into_iter().flat_map(|gap| (0..24).map(move |turn| (gap, turn)));
        let free = |rect: &Rect| {
            rect.corners().into_iter().all(|corner| room.contains(corner))
                && !self.taken.iter().any(|other| other.overlaps(rect.grown(0.1 * text)))
        };
        let scored = candidates.map(|(gap, turn)| candidate(gap, turn)).filter(|(_, rect)| free(rect));
        let (_, best) = scored.min_by(|a, b| a.0.total_cmp(&b.0))?;
        self.taken.push(best);
        Some(best)
    }
}

fn is_dark(pixel: [u8; 3]) -> bool {
    pixel.into_iter().any(|part| part < 170)
}

fn differ(a: [u8; 3], b: [u8; 3]) -> bool {
    (0..3).any(|i| a[i].abs_diff(b[i]) > 24)
}

/// For each pixel, how many inked ones lie above and to the left of it.
struct Ink {
    sums: Vec<u32>,
    width: usize,
}

impl Ink {
    /// `is_inked` is given a pixel, and those a line's width to its left and above it.
    fn new(picture: &Picture, is_inked: impl Fn([u8; 3], [[u8; 3]; 2]) -> bool) -> Self {
        const APART: usize = 6;
        let (width, pixels) = (picture.width as usize, picture.pixels());
        let mut sums = Vec::with_capacity(pixels.len());
        for row in pixels.chunks_exact(width) {
            let mut in_row = 0;
            for &pixel in row {
                let before = [APART, APART * width].map(|back| pixels[sums.len().saturating_sub(back)]);
                in_row += u32::from(is_inked(pixel, before));
                sums.push(in_row + sums.len().checked_sub(width).map_or(0, |above| sums[above]));
            }
        }
        Self { sums, width }
    }

    fn under(&self, rect: Rect) -> f64 {
        let sum = |[x, y]: Pixel| {
            let row = (y as usize).min(self.sums.len() / self.width - 1);
            f64::from(self.sums[row * self.width + (x as usize).min(self.width - 1)])
        };
        let [a, b, c, d] = rect.corners().map(sum);
        a - b + c - d
    }
}
