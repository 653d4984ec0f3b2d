//! A scene in motion, as a GIF.

use rayon::prelude::*;

use super::stage::Stage;
use super::{Item, Scene, Solid, paint};
use crate::Picture;
use crate::axis;
use crate::canvas::{Align, Canvas};
use crate::colour::{AXES, Colour, GREY, GRID, INK, PAPER, SERIES, tint, visible};

const TEXT: f64 = 17.0;
/// The colour that lets the frame before show through.
const UNCHANGED: u8 = u8::MAX;

/// The paper, and tints of each colour that the items have. One palette spares a search in every frame.
fn palette(items: &[Item]) -> Vec<[u8; 3]> {
    let mut inks: Vec<Colour> = [INK, GREY].into_iter().chain(AXES).chain(SERIES).collect();
    let usual = inks.len();
    for item in items {
        if let Item::Line { colour, .. }
        | Item::Face { colour, .. }
        | Item::Ball { colour, .. }
        | Item::Solid(Solid { colour, .. }) = *item
        {
            for ink in [colour, visible(colour)] {
                if inks.len() < usual + 24 && !inks.contains(&ink) {
                    inks.push(ink);
                }
            }
        }
    }
    // The more colours, the fewer tints of each, so the most needed come first.
    let opacities = [1.0, 0.13, 0.25, 0.42, 0.7, 0.2, 0.33, 0.06, 0.5, 0.6, 0.8, 0.9];
    let tints = opacities.into_iter().flat_map(|opacity| inks.iter().map(move |&ink| tint(ink, opacity)));
    let all = [PAPER, GRID, tint(GRID, 0.25)].into_iter().chain(tints);
    all.take(UNCHANGED.into()).map(|colour| [colour.0, colour.1, colour.2]).collect()
}

/// Frames that share one view.
pub struct Animation<'a> {
    /// The title, the legend and the way up, and items that every frame shows.
    pub scene: Scene,
    /// For each frame, its caption and how long it is shown, in hundredths of a second.
    pub frames: Vec<(String, u16)>,
    /// Makes the items of a frame. They are made when needed, so that memory holds only a few frames.
    pub items: &'a (dyn Fn(usize) -> Vec<Item> + Sync),
}

impl Animation<'_> {
    /// The bytes of a GIF file that loops, with a comment near their start.
    pub fn gif(&self, comment: &str) -> Vec<u8> {
        let all = (0..self.frames.len()).flat_map(self.items).chain(self.scene.items.iter().cloned());
        let stage = Stage::new(all, &self.scene, 640.0, TEXT);
        let mut backdrop = stage.backdrop(&self.scene.keys);
        let mut canvas = Canvas::new(&mut backdrop);
        let area = canvas.area();
        axis::title(&mut canvas, &self.scene.title, area, TEXT);
        paint::items(&mut canvas, &stage, &self.scene.items);
        drop(canvas);
        let numbers: Vec<usize> = (0..self.frames.len()).collect();
        let first = numbers.iter().take(1).flat_map(|&number| (self.items)(number));
        let palette = palette(&Vec::from_iter(first.chain(self.scene.items.iter().cloned())));
        let share = numbers.len().div_ceil(rayon::current_num_threads().min(8)).max(1);
        let frames = numbers
            .par_chunks(share)
            .flat_map_iter(|numbers| self.draw(&stage, &backdrop, &palette, numbers))
            .collect();
        encode(&backdrop, &palette, frames, comment).expect("frames of the picture's size encode into memory")
    }

    /// Draws frames that follow one another; each but the first holds only what has changed.
    fn draw(
        &self,
        stage: &Stage,
        backdrop: &Picture,
        palette: &[[u8; 3]],
        numbers: &[usize],
    ) -> Vec<gif::Frame<'static>> {
        let (mut picture, mut previous) = (backdrop.clone(), backdrop.clone());
        let mut nearest = Nearest { palette, known: vec![UNCHANGED; 1 << 18] };
        let frame = |&number: &usize| {
            let (caption, delay) = &self.frames[number];
            picture.rgb.copy_from_slice(&backdrop.rgb);
            let mut canvas = Canvas::new(&mut picture);
            paint::items(&mut canvas, stage, &(self.items)(number));
            let centre = stage.rect.centre()[0];
            canvas.text(caption, [centre - 2.2 * TEXT, stage.rect.top - 0.55 * TEXT], 0.9 * TEXT, Align::Left, INK);
            drop(canvas);
            let mut frame = changes(&picture, (number != numbers[0]).then_some(&previous), &mut nearest);
            std::mem::swap(&mut picture, &mut previous);
            frame.delay = *delay;
            frame.make_lzw_pre_encoded();
            frame
        };
        numbers.iter().map(frame).collect()
    }
}

/// The smallest frame that turns `previous` into `picture`. Compressing is most of the cost, so the crop matters.
fn changes(picture: &Picture, previous: Option<&Picture>, nearest: &mut Nearest) -> gif::Frame<'static> {
    let width = picture.width as usize;
    let row = |picture, y: usize| &Picture::pixels(picture)[y * width..][..width];
    let mut spans = Vec::new();
    for y in 0..picture.height as usize {
        let (new, old) = (row(picture, y), previous.map(|previous| row(previous, y)));
        let differs = |x: &usize| old.is_none_or(|old| old[*x] != new[*x]);
        if old != Some(new) {
            spans.extend(
                (0..width).find(differs).zip((0..width).rfind(differs)).map(|(first, last)| (y, first..last + 1)),
            );
        }
    }
    let (top, bottom) = (spans.first().map_or(0, |span| span.0), spans.last().map_or(0, |span| span.0) + 1);
    let left = spans.iter().map(|span| span.1.start).min().unwrap_or(0);
    let across = spans.iter().map(|span| span.1.end).max().unwrap_or(1) - left;
    let mut indices = vec![UNCHANGED; across * (bottom - top)];
    for (y, span) in spans {
        let (new, old) = (row(picture, y), previous.map(|previous| row(previous, y)));
        for x in span.filter(|&x| old.is_none_or(|old| old[x] != new[x])) {
            indices[(y - top) * across + x - left] = nearest.to(new[x]);
        }
    }
    let frame = gif::Frame::from_indexed_pixels(across as u16, (bottom - top) as u16, indices, Some(UNCHANGED));
    gif::Frame { left: left as u16, top: top as u16, dispose: gif::DisposalMethod::Keep, ..frame }
}

/// The palette's nearest entry to each colour met so far, at six bits a channel.
struct Nearest<'a> {
    palette: &'a [[u8; 3]],
    known: Vec<u8>,
}

impl Nearest<'_> {
    fn to(&mut self, colour: [u8; 3]) -> u8 {
        let entry = &mut self.known[colour.iter().fold(0, |key, &part| key << 6 | usize::from(part >> 2))];
        if *entry == UNCHANGED {
            let away =
                |other: &[u8; 3]| (0..3).map(|i| u32::from((colour[i] | 2).abs_diff(other[i])).pow(2)).sum::<u32>();
            *entry = (0..self.palette.len()).min_by_key(|&index| away(&self.palette[index])).unwrap_or(0) as u8;
        }
        *entry
    }
}

fn encode(
    size: &Picture,
    palette: &[[u8; 3]],
    frames: Vec<gif::Frame>,
    comment: &str,
) -> Result<Vec<u8>, gif::EncodingError> {
    let mut palette = palette.concat();
    palette.resize(3 * 256, 0);
    let mut encoder = gif::Encoder::new(Vec::new(), size.width as u16, size.height as u16, &palette)?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    encoder.write_raw_extension(gif::Extension::Comment.into(), &[comment.as_bytes()])?;
    frames.iter().try_for_each(|frame| encoder.write_lzw_pre_encoded_frame(frame))?;
    encoder.into_inner()
}
