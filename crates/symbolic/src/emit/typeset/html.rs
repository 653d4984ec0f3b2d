//! A piece of an HTML page, with its formulas in MathML.

use pulldown_latex::config::DisplayMode;
use pulldown_latex::{Parser, RenderConfig, Storage, push_mathml};

use super::blocks::{Block, Piece, blocks};
use crate::emit::page::Page;

/// The ems that a display may take.
const ROOM: f64 = 30.0;

/// It ends with the first block that passes this length, so that a page stays light.
const MOST_BYTES: usize = 250_000;

pub(in crate::emit) fn html(page: &Page) -> String {
    let mut out = String::new();
    for block in blocks(page, ROOM) {
        if out.len() > MOST_BYTES {
            return out + "<p>The rest is too long for a page. <code>dalembert derive</code> prints all of it.</p>";
        }
        out += &match block {
            Block::Heading(title) => format!("<h3>{title}</h3>"),
            Block::Paragraph(pieces) => {
                let piece = |piece: Piece| match piece {
                    Piece::Text(text) => text.replace('&', "&amp;").replace('<', "&lt;"),
                    Piece::Math(source) => mathml(&source, DisplayMode::Inline),
                };
                format!("<p>{}</p>", String::from_iter(pieces.into_iter().map(piece)))
            }
            Block::Display(lines) => lines.iter().map(|line| mathml(line, DisplayMode::Block)).collect(),
        };
    }
    out
}

fn mathml(source: &str, display_mode: DisplayMode) -> String {
    let (mut out, storage) = (String::new(), Storage::new());
    push_mathml(&mut out, Parser::new(source, &storage), RenderConfig { display_mode, ..RenderConfig::default() })
        .expect("a string takes any text");
    out
}
