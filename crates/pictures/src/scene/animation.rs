//! A scene in motion, as a GIF.

use rayon::prelude::*;

use super::camera::Survey;
use super::paint::{self, Hidden};
use super::palette::{self, Nearest, UNCHANGED};
use super::stage::Stage;
use super::{Item, Point, Scene, follow};
use crate::Picture;
use crate::axis;
use crate::canvas::{Align, Canvas};
use crate::colour::INK;

const TEXT: f64 = 17.0;
/// The palette is chosen from about so many frames.
const SAMPLES: usize = 5;

/// Frames that share one view.
pub struct Animation<'a> {
    /// The title, the legend and the view. Its items are not drawn.
    pub scene: Scene,
    /// For each frame, its caption and how long it is shown, in hundredths of a second.
    pub frames: Vec<(String, u16)>,
    /// Makes the items of a frame. They are made when needed, so that memory holds only a few frames.
    pub items: &'a (dyn Fn(usize) -> Vec<Item> + Sync),
    /// For each frame, the point that the camera moves with; or none at all.
    pub followed: Vec<Point>,
}

impl Animation<'_> {
    /// The bytes of a GIF file that loops, with a comment near their start.
    pub fn gif(&self, comment: &str) -> Vec<u8> {
        let survey = Survey::new((0..self.frames.len()).flat_map(self.items));
        let window = follow::window(&self.followed, self.items);
        let stage = Stage::new(&survey, window, &self.scene, 640.0, TEXT);
        let backdrop = self.backdrop(&stage);
        let picture = |number: usize| match window.and(self.followed.get(number)) {
            Some(&followed) => {
                let mut stage = stage.clone();
                stage.bounds = stage.bounds.shifted(followed);
                self.draw(number, &stage, self.backdrop(&stage))
            }
            None => self.draw(number, &stage, backdrop.clone()),
        };
        let numbers: Vec<usize> = (0..self.frames.len()).collect();
        let samples = numbers.par_iter().step_by(numbers.len().div_ceil(SAMPLES).max(1));
        let palette = palette::choose(&samples.map(|&number| picture(number)).collect::<Vec<_>>());
        // Each thread has frames that follow one another, and each but its first holds only what has changed.
        let share = numbers.len().div_ceil(rayon::current_num_threads().min(8)).max(1);
        let frames = numbers.par_chunks(share).flat_map_iter(|numbers| {
            let (mut nearest, mut previous) = (Nearest::new(&palette), None);
            numbers.iter().map(move |&number| {
                let picture = picture(number);
                let mut frame = changes(&picture, previous.as_ref(), &mut nearest);
                (previous, frame.delay) = (Some(picture), self.frames[number].1);
                frame.make_lzw_pre_encoded();
                frame
            })
        });
        encode(&backdrop, &palette, frames.collect(), comment).expect("frames of the picture's size encode into memory")
    }

    fn backdrop(&self, stage: &Stage) -> Picture {
        let mut backdrop = Picture { marks: None, ..stage.backdrop(&self.scene.keys) };
        let mut canvas = Canvas::new(&mut backdrop);
        let area = canvas.area();
        axis::title(&mut canvas, &self.scene.title, area, TEXT);
        drop(canvas);
        backdrop
    }

    fn draw(&self, number: usize, stage: &Stage, mut backdrop: Picture) -> Picture {
        let mut canvas = Canvas::new(&mut backdrop);
        paint::items(&mut canvas, stage, &(self.items)(number), Hidden::Omitted);
        let at = [stage.rect.centre()[0] - 2.2 * TEXT, stage.rect.top - 0.55 * TEXT];
        canvas.text(&self.frames[number].0, at, 0.9 * TEXT, Align::Left, INK);
        drop(canvas);
        backdrop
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
