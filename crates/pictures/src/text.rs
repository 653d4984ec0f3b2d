//! The font, and how a text is laid out in it.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, ScaleFont};
use plotters::prelude::FontStyle;

pub(crate) const FAMILY: &str = "dalembert";
/// Stands before each letter of a subscript. Unicode keeps this code point out of texts, for such uses.
const LOWER: char = '\u{fdd0}';
/// The size of a subscript, and how far its baseline drops, as fractions of the text's size.
pub(crate) const SUBSCRIPT: (f64, f64) = (0.72, 0.17);
/// How far below a text's middle its baseline lies, as a fraction of its size.
pub(crate) const BASELINE: f64 = 0.3;

static FONT: LazyLock<FontRef<'static>> = LazyLock::new(|| {
    let bytes = dejavu::sans::regular();
    let registered = plotters::style::register_font(FAMILY, FontStyle::Normal, bytes);
    FontRef::try_from_slice(bytes).ok().filter(|_| registered.is_ok()).expect("the embedded font is valid")
});

/// A text that any picture sets as a subscript.
pub fn subscript(text: &str) -> String {
    text.chars().flat_map(|letter| [LOWER, letter]).collect()
}

/// The letters, each with whether it is in a subscript. Those that cannot be printed become spaces.
pub(crate) fn letters(text: &str) -> impl Iterator<Item = (char, bool)> {
    let mut is_lowered = false;
    text.chars().filter_map(move |letter| {
        let follows_mark = std::mem::replace(&mut is_lowered, letter == LOWER);
        let is_printable = !letter.is_control() && !matches!(letter, '\u{fffe}' | '\u{ffff}');
        (letter != LOWER).then_some((if is_printable { letter } else { ' ' }, follows_mark))
    })
}

/// A letter that the font lacks is written as its code point, since empty boxes would make unlike names look alike.
fn spelt(letter: char) -> Vec<char> {
    if FONT.glyph_id(letter).0 == 0 {
        format!("⟨{:04X}⟩", u32::from(letter)).chars().collect()
    } else {
        vec![letter]
    }
}

/// A piece of a text in its place: along the line from its start, and down from the baseline.
pub(crate) enum Piece {
    Letter {
        letter: char,
        size: f64,
        at: [f64; 2],
    },
    /// A dot over a letter. The font's own are placed for an x, and would run into a θ.
    Dot {
        radius: f64,
        at: [f64; 2],
    },
}

/// Gives each piece of a text to `draw`, and returns its width.
pub(crate) fn lay_out(text: &str, size: f64, mut draw: impl FnMut(Piece)) -> f64 {
    let (mut along, mut previous) = (0.0, (' ', 0.0));
    for (letter, is_lowered) in letters(text) {
        if let '\u{307}' | '\u{308}' = letter {
            let top = FONT.outline(FONT.glyph_id(previous.0)).map_or(0.0, |it| it.bounds.min.y.max(it.bounds.max.y));
            let rise = f64::from(top / FONT.height_unscaled()) * size + 0.14 * size;
            for side in if letter == '\u{307}' { &[0.0][..] } else { &[-0.11, 0.11] } {
                draw(Piece::Dot { radius: 0.062 * size, at: [previous.1 + side * size, -rise] });
            }
            continue;
        }
        let (size, drop) = if is_lowered { (SUBSCRIPT.0 * size, SUBSCRIPT.1 * size) } else { (size, 0.0) };
        let font = FONT.as_scaled(size as f32);
        for letter in spelt(letter) {
            let glyph = font.glyph_id(letter);
            let advance = f64::from(font.h_advance(glyph));
            draw(Piece::Letter { letter, size, at: [along + f64::from(font.h_side_bearing(glyph)).floor(), drop] });
            (previous, along) = ((letter, along + advance / 2.0), along + advance);
        }
    }
    along
}

/// The em of a text of this size, which is measured from the font's descent to its ascent.
pub(crate) fn em(size: f64) -> f64 {
    size * f64::from(FONT.units_per_em().map_or(1.0, |em| em / FONT.height_unscaled()))
}

pub(crate) fn text_width(text: &str, size: f64) -> f64 {
    lay_out(text, size, |_| {})
}

/// The text, with its middle left out if it is wider than `room`: names tend to differ at their ends.
pub(crate) fn fitted(text: &str, size: f64, room: f64) -> String {
    if text_width(text, size) <= room {
        return text.to_owned();
    }
    let letters: Vec<char> = text.chars().collect();
    let shortened =
        |kept: usize| letters[..kept].iter().chain(&['…']).chain(&letters[letters.len() - kept..]).collect();
    let longest = (letters.len() / 2).min(200);
    (0..=longest).rev().map(shortened).find(|text: &String| text_width(text, size) <= room).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_letter_that_the_font_lacks_shows_its_code_point() {
        assert_eq!(String::from_iter("θ₁ж角⟨⟩".chars().flat_map(spelt)), "θ₁ж⟨89D2⟩⟨⟩");
    }

    #[test]
    fn a_dot_clears_its_letter() {
        let height = |text: &str| {
            let mut height = 0.0;
            lay_out(text, 100.0, |piece| {
                if let Piece::Dot { radius, at } = piece {
                    height = -at[1] - radius;
                }
            });
            height / em(100.0)
        };
        // In this font an x is 0.547 em high, and a θ 0.768.
        assert!((0.57..0.7).contains(&height("x\u{307}")) && (0.79..0.92).contains(&height("θ\u{308}")));
    }
}
