//! Draws charts, scenes and animations with no system library or font.
//!
//! An inner crate of dalembert: its interface is unstable. Depend on `dalembert` instead.
//!
//! Plain data goes in, and the bytes of a PNG, an SVG or a GIF come out. Nothing here knows mechanics or touches a
//! file.

mod axis;
mod canvas;
mod chart;
pub mod colour;
mod geometry;
mod glyph;
mod heat_map;
mod histogram;
mod legend;
mod picture;
mod scene;
mod svg;
mod text;
mod thinning;

pub use chart::{Chart, Highlight, Marks, Panel, Series};
pub use colour::Colour;
pub use glyph::Glyph;
pub use heat_map::{Grid, HeatMap};
pub use histogram::Histogram;
pub use legend::{Key, Style};
pub use picture::Picture;
pub use scene::{Animation, Framing, Item, Mesh, Point, Scene, Solid, Surface};
pub use text::subscript;
pub use thinning::{Path, Trace};
