//! Markdown, with TeX between dollar signs.
//!
//! Many renderers read Markdown's own marks within a formula before its TeX. So no formula here has a backslash before
//! a punctuation mark, or an underscore that could begin an emphasis.

use super::blocks::{Block, Piece, blocks, summary};
use crate::emit::page::Page;

/// The ems that a display may take.
const ROOM: f64 = 38.0;

pub(in crate::emit) fn markdown(page: &Page) -> String {
    let mut parts = vec![format!("# The equations of {}", prose(&page.name))];
    parts.extend(Some(prose(&summary(page))).filter(|text| !text.is_empty()));
    parts.extend(blocks(page, ROOM).into_iter().map(|block| {
        match block {
            Block::Heading(title) => format!("## {title}"),
            Block::Paragraph(pieces) => pieces
                .into_iter()
                .map(|piece| match piece {
                    Piece::Text(text) => prose(&text),
                    Piece::Math(source) => format!("${}$", math(&source).trim_end()),
                })
                .collect(),
            Block::Display(lines) => {
                let lines = Vec::from_iter(lines.iter().map(|line| format!("& {}", math(line))));
                format!("$$\n\\begin{{aligned}}\n{}\n\\end{{aligned}}\n$$", lines.join(" \\cr\n"))
            }
        }
    }));
    parts.join("\n\n") + "\n"
}

fn math(source: &str) -> String {
    source.replace("\\\\", "\\cr").replace("\\,", "\\thinspace ").replace("}_", "} _ ").replace(")_", ") _ ")
}

/// Any text, such that it shows as itself.
fn prose(text: &str) -> String {
    let characters = Vec::from_iter(text.chars());
    let is_inside =
        |at: usize| at > 0 && [at - 1, at + 1].iter().all(|&i| characters.get(i).is_some_and(|c| c.is_alphanumeric()));
    // At the start of a line these would begin a list, a rule or a block of code.
    let lead = characters.iter().take_while(|c| c.is_ascii_digit()).count();
    let escaped = |(at, &character): (usize, &char)| match character {
        '_' if is_inside(at) => "_".to_owned(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '#' | '|' | '~' | '$' | '&' | '!' => format!("\\{character}"),
        '-' | '+' | '=' if at == 0 => format!("\\{character}"),
        '.' | ')' if at == lead && lead > 0 => format!("\\{character}"),
        _ if character.is_control() || character.is_whitespace() => " ".to_owned(),
        _ => character.to_string(),
    };
    characters.iter().enumerate().map(escaped).collect()
}
