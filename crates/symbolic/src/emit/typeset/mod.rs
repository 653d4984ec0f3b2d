//! Sets a page in TeX, for LaTeX, for Markdown, and as MathML for a browser.
//!
//! Formulas use only what LaTeX with amsmath, MathJax and KaTeX all have, and no macro of ours. None of those breaks a
//! displayed formula, so we do, from an estimate of its width.

mod blocks;
mod formula;
mod html;
mod latex;
mod lines;
mod markdown;

pub(super) use self::html::html;
pub(super) use self::latex::{document, fragment};
pub(super) use self::markdown::markdown;
