//! LaTeX that needs only amsmath: a whole document, or a fragment for a report.

use super::blocks::{Block, Piece, blocks};
use crate::emit::alphabet::{accented, is_greek, spelled};
use crate::emit::page::Page;

const PREAMBLE: &str = r"\documentclass[fleqn]{article}
\usepackage[a4paper,margin=2cm]{geometry}
\usepackage{amsmath}
\allowdisplaybreaks
\raggedright
\begin{document}
\setlength{\mathindent}{1em}
\setlength{\abovedisplayskip}{0.4ex}
\setlength{\belowdisplayskip}{0.4ex}
";

/// The ems that a display may take in that document, and in an article with LaTeX's own margins.
const ROOM: [f64; 2] = [46.0, 34.0];

pub(in crate::emit) fn document(page: &Page) -> String {
    let title = format!("\\subsection*{{The equations of {}}}\n", prose(&page.name));
    format!(
        "{PREAMBLE}{title}{}\\end{{document}}\n",
        body(page, ROOM[0], |title| format!("\\smallskip\\textbf{{{title}.}}"))
    )
}

pub(in crate::emit) fn fragment(page: &Page) -> String {
    let title =
        format!("% The equations of {}, derived by dalembert. They need the package amsmath.\n", prose(&page.name));
    title + &body(page, ROOM[1], |title| format!("\\paragraph{{{title}.}}"))
}

fn body(page: &Page, room: f64, heading: fn(&str) -> String) -> String {
    let mut out = folded(&prose(&super::blocks::summary(page))) + "\n";
    for block in blocks(page, room) {
        out += &match block {
            Block::Heading(title) => format!("\n{}\n", heading(title)),
            Block::Paragraph(pieces) => {
                let piece = |piece: Piece| match piece {
                    Piece::Text(text) => prose(&text),
                    Piece::Math(source) => format!("\\({source}\\)"),
                };
                folded(&pieces.into_iter().map(piece).collect::<String>()) + "\n"
            }
            Block::Display(lines) => {
                let lines = Vec::from_iter(lines.iter().map(|line| folded(&format!("&{line}"))));
                format!("\\begin{{align*}}\n{}\n\\end{{align*}}\n", lines.join(" \\\\\n"))
            }
        };
    }
    out
}

/// With some spaces made line ends, as TeX reads only so much of a line.
fn folded(source: &str) -> String {
    let (mut out, mut length) = (String::new(), 0);
    for word in source.split(' ').filter(|word| !word.is_empty()) {
        if length > 0 {
            out.push(if length + word.len() < 110 { ' ' } else { '\n' });
        }
        length = if out.ends_with('\n') { 0 } else { length } + word.len() + 1;
        out += word;
    }
    out
}

/// Any text, such that it prints as itself, or as near as the base fonts allow.
fn prose(text: &str) -> String {
    let letter = |c: char| match c {
        '#' | '$' | '%' | '&' | '_' => format!("\\{c}"),
        '\\' | '{' | '}' | '^' | '~' | '"' | '<' | '>' | '|' => format!("\\texttt{{\\char{}}}", c as u32),
        '`' | '‘' => "{`}".to_owned(),
        '’' => "'".to_owned(),
        '“' => "``".to_owned(),
        '”' => "''".to_owned(),
        '–' | '−' => "--".to_owned(),
        '—' => "---".to_owned(),
        '°' => "\\(^\\circ\\)".to_owned(),
        '·' => "\\(\\cdot\\)".to_owned(),
        '×' => "\\(\\times\\)".to_owned(),
        '±' => "\\(\\pm\\)".to_owned(),
        '≤' => "\\(\\le\\)".to_owned(),
        '≥' => "\\(\\ge\\)".to_owned(),
        '²' => "\\(^2\\)".to_owned(),
        '³' => "\\(^3\\)".to_owned(),
        'ß' => "{\\ss}".to_owned(),
        _ if c.is_control() || c.is_whitespace() => " ".to_owned(),
        _ if let Some((accent, bare)) = accented(c) => format!("\\{accent}{{{bare}}}"),
        _ => match spelled(c) {
            Some(word) if is_greek(&word) => format!("\\(\\{word}\\)"),
            Some(digit) if ('₀'..='₉').contains(&c) => format!("\\(_{digit}\\)"),
            Some(word) => word,
            None => format!("[U+{:04X}]\\allowbreak{{}}", c as u32),
        },
    };
    text.chars().map(letter).collect()
}
