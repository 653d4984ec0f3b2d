//! The colours of all pictures.

use plotters::style::RGBColor;
use plotters::style::colors::colormaps::ViridisRGB;

/// Red, green and blue.
pub type Colour = RGBColor;

/// Text and outlines.
pub const INK: Colour = RGBColor(35, 35, 40);
/// What is in the background.
pub const GREY: Colour = RGBColor(130, 130, 138);
/// The x, y and z axes of a frame.
pub const AXES: [Colour; 3] = [RGBColor(205, 45, 45), RGBColor(35, 150, 60), RGBColor(45, 85, 215)];
pub(crate) const GRID: Colour = RGBColor(229, 229, 233);
pub(crate) const PAPER: Colour = RGBColor(255, 255, 255);
pub(crate) const HIGHLIGHT: Colour = RGBColor(255, 232, 180);

/// Begins with the colours of Okabe and Ito, which colour-blind readers tell apart.
pub(crate) const SERIES: [Colour; 10] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(94, 60, 153),
    RGBColor(140, 86, 75),
    RGBColor(140, 150, 30),
    RGBColor(70, 70, 70),
];

/// The colour of one of `count` series. More than can be told apart run through a gradient.
pub fn series(index: usize, count: usize) -> Colour {
    if count <= SERIES.len() {
        SERIES[index % SERIES.len()]
    } else {
        gradient(0.92 * index as f64 / (count - 1) as f64)
    }
}

/// From its red, green and blue.
pub fn rgb([red, green, blue]: [u8; 3]) -> Colour {
    RGBColor(red, green, blue)
}

/// The colour, darkened if a line of it would not show on paper.
pub(crate) fn visible(RGBColor(r, g, b): Colour) -> Colour {
    let brightness = 0.3 * f64::from(r) + 0.59 * f64::from(g) + 0.11 * f64::from(b);
    rgb([r, g, b].map(|part| (f64::from(part) * (180.0 / brightness).min(1.0)) as u8))
}

/// From dark at 0 to light at 1.
pub(crate) fn gradient(fraction: f64) -> Colour {
    ViridisRGB::get_color(fraction.clamp(0.0, 1.0))
}

/// The colour as it looks on paper at this opacity.
pub(crate) fn tint(RGBColor(r, g, b): Colour, opacity: f64) -> Colour {
    let [r, g, b] = [r, g, b].map(|part| (255.0 - opacity * f64::from(255 - part)).round() as u8);
    RGBColor(r, g, b)
}
