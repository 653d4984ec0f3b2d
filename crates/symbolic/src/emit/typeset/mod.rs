//! Sets a page in TeX, for LaTeX and for Markdown.
//!
//! Formulas use only what LaTeX with amsmath, MathJax and KaTeX all have, and no macro of ours. None of those breaks a
//! displayed formula, so we do, from an estimate of its width.

mod blocks;
mod formula;
mod latex;
mod lines;
mod markdown;

pub(super) use self::latex::{document, fragment};
pub(super) use self::markdown::markdown;
