//! A finished picture, and its encoding as PNG or SVG.

use crate::svg::{self, Mark};

/// A drawing, ready to be encoded.
#[derive(Clone)]
pub struct Picture {
    pub(crate) width: u32,
    pub(crate) height: u32,
    pub(crate) rgb: Vec<u8>,
    /// What was drawn, in order, unless some of it exists only as pixels.
    pub(crate) marks: Option<Vec<Mark>>,
}

impl Picture {
    pub(crate) fn blank(width: f64, height: f64) -> Self {
        let (width, height) = (width as u32, height as u32);
        Self { width, height, rgb: vec![u8::MAX; 3 * width as usize * height as usize], marks: Some(Vec::new()) }
    }

    pub(crate) fn pixels(&self) -> &[[u8; 3]] {
        self.rgb.as_chunks().0
    }

    /// The bytes of a PNG file, with an ASCII comment near their start.
    pub fn png(&self, comment: &str) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.encode(comment, &mut bytes).expect("a picture with an ASCII comment encodes into memory");
        bytes
    }

    /// The bytes of an SVG file, with a comment of plain words near their start; none if it has shaded surfaces.
    pub fn svg(&self, comment: &str) -> Option<Vec<u8>> {
        let mut text = String::new();
        svg::write(&mut text, [self.width, self.height], self.marks.as_ref()?, comment).ok()?;
        Some(text.into_bytes())
    }

    fn encode(&self, comment: &str, bytes: &mut Vec<u8>) -> Result<(), png::EncodingError> {
        /// About 240 to the inch, at which a chart is as wide as the text of a page.
        const PIXELS_PER_METRE: u32 = 9450;
        let mut encoder = png::Encoder::new(bytes, self.width, self.height);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_deflate_compression(png::DeflateCompression::Level(2));
        encoder.set_filter(png::Filter::Up);
        let (xppu, yppu) = (PIXELS_PER_METRE, PIXELS_PER_METRE);
        encoder.set_pixel_dims(Some(png::PixelDimensions { xppu, yppu, unit: png::Unit::Meter }));
        encoder.add_text_chunk("Comment".into(), comment.into())?;
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&self.rgb)?;
        writer.finish()
    }
}
