//! A page as headings, paragraphs and displays, whose formulas are in TeX.

use super::formula::Setter;
use super::lines::{broken, unbroken, width};
use crate::emit::page::{Page, Sum};
use crate::emit::sheet::{Claim, Entry, Word};

/// What stands between two short equations on one line, and its width.
const BETWEEN: (&str, f64) = (", \\qquad ", 2.5);

/// A display has about this many lines at most, since a code-hosting page refuses a very long one.
const MOST_LINES: usize = 24;

/// amsmath sets no wider matrix.
const MOST_COLUMNS: usize = 10;

/// Nor can a matrix go on over a page.
const MOST_ROWS: usize = 30;

/// The space that each column of a matrix takes beside its entries.
const GUTTER: f64 = 1.0;

pub(super) enum Piece {
    /// May hold anything that a user wrote.
    Text(String),
    Math(String),
}

pub(super) enum Block {
    Heading(&'static str),
    Paragraph(Vec<Piece>),
    /// Its lines. A matrix or a table in one has `\\` between its rows.
    Display(Vec<String>),
}

/// The model's description, as a sentence.
pub(super) fn summary(page: &Page) -> String {
    let text = page.summary.trim();
    format!("{text}{}", if text.is_empty() || text.ends_with(['.', '!', '?']) { "" } else { "." })
}

/// For lines that are `room` ems wide.
pub(super) fn blocks(page: &Page, room: f64) -> Vec<Block> {
    let mut layout = Layout { page, setter: Setter::new(page, room), room, blocks: Vec::new(), left: 0.0, label: None };
    let mut headings = 0;
    for entry in &page.entries {
        match entry {
            // The symbols need no heading of their own.
            Entry::Heading(title) => {
                headings += 1;
                (headings == 2).then(|| layout.legend());
                layout.blocks.extend((headings > 1).then_some(Block::Heading(title)));
            }
            Entry::Note(words) => layout.note(words),
            Entry::Label(label) => (layout.label, layout.left) = (Some(format!("{label}:\\quad ")), 0.0),
            Entry::Line(symbol, claim, value) => layout.line(*symbol, *claim, value),
            Entry::Equation(sides) => layout.equation(sides),
            Entry::Matrix(symbol, rows) => layout.matrix(*symbol, rows),
            Entry::Table(columns, rows) => layout.table(columns, rows),
        }
    }
    layout.blocks
}

struct Layout<'a> {
    page: &'a Page,
    setter: Setter<'a>,
    room: f64,
    blocks: Vec<Block>,
    /// The room on the last line of the display.
    left: f64,
    /// What the next line begins with.
    label: Option<String>,
}

impl Layout<'_> {
    fn symbol(&self, symbol: usize) -> &str {
        &self.page.symbols[symbol].latex
    }

    fn sentence(&mut self, pieces: Vec<Piece>) {
        match self.blocks.last_mut() {
            _ if pieces.iter().all(|piece| matches!(piece, Piece::Text(text) if text.is_empty())) => {}
            Some(Block::Paragraph(earlier)) => earlier.extend([Piece::Text(" ".into())].into_iter().chain(pieces)),
            _ => self.blocks.push(Block::Paragraph(pieces)),
        }
    }

    fn note(&mut self, words: &[Word]) {
        let piece = |word: &Word| match word {
            Word::Text(text) => Piece::Text(text.clone()),
            Word::Math(_, tex) => Piece::Math((*tex).to_owned()),
            Word::Symbol(symbol) => Piece::Math(self.symbol(*symbol).to_owned()),
        };
        self.sentence(words.iter().map(piece).collect());
    }

    /// What each symbol stands for, where its look does not tell.
    fn legend(&mut self) {
        let renamed = self.page.symbols.iter().filter_map(|it| Some((it.latex.clone(), it.latex_replaces.as_ref()?)));
        let mut pieces = Vec::new();
        for (latex, name) in renamed {
            let lead = if pieces.is_empty() { "Here " } else { ", " };
            pieces.extend([Piece::Text(lead.into()), Piece::Math(latex), Piece::Text(format!(" is {name}"))]);
        }
        pieces.extend((!pieces.is_empty()).then(|| Piece::Text(".".into())));
        self.sentence(pieces);
    }

    fn line(&mut self, symbol: usize, claim: Claim, value: &Sum) {
        let value = self.setter.sum(value);
        self.show(match claim {
            Claim::Defines | Claim::Gives | Claim::Value => format!("{} = {value}", self.symbol(symbol)),
            Claim::Zero if value == "0" => return,
            Claim::Zero => format!("{value} = 0"),
            Claim::Constant => format!("{value} = \\text{{constant}}"),
            Claim::Equals(other) => format!("{value} = {}", self.symbol(other)),
        });
    }

    fn equation(&mut self, [left, right]: &[Sum; 2]) {
        let [left, right] = [left, right].map(|side| self.setter.sum(side));
        if left != right {
            self.show(format!("{left} {}0= {right}", super::lines::BREAK));
        }
    }

    fn show(&mut self, source: String) {
        let label = self.label.take().unwrap_or_default();
        let lines = broken(&(label + &source), self.room);
        let size = if let [only] = &lines[..] { width(only) } else { self.room };
        self.place(lines, size);
    }

    /// On the last line if it has room, and else below.
    fn place(&mut self, lines: Vec<String>, size: f64) {
        match self.blocks.last_mut() {
            Some(Block::Display(earlier)) if size + BETWEEN.1 <= self.left => {
                earlier.last_mut().into_iter().for_each(|line| *line += &format!("{}{}", BETWEEN.0, lines[0]));
                return self.left -= size + BETWEEN.1;
            }
            Some(Block::Display(earlier)) if earlier.len() + lines.len() <= MOST_LINES => earlier.extend(lines),
            _ => self.blocks.push(Block::Display(lines)),
        }
        self.left = self.room - size;
    }

    /// Its longest entries are written below it until it fits. If it never does, they all are.
    fn matrix(&mut self, symbol: usize, rows: &[Vec<(usize, Sum)>]) {
        let cell = |(symbol, value): &(usize, Sum)| {
            let source = self.setter.sum(value);
            (*symbol, width(&source), source)
        };
        let cells = Vec::from_iter(rows.iter().map(|row| Vec::from_iter(row.iter().map(cell))));
        let (head, columns) = (format!("{} = ", self.symbol(symbol)), cells.first().map_or(0, Vec::len));
        let shown = |(own, size, source): &(usize, f64, String), longest: f64| {
            if *size <= longest { unbroken(source) } else { self.symbol(*own).to_owned() }
        };
        let size = |longest: f64| {
            let column =
                |j: usize| cells.iter().map(|row| width(&shown(&row[j], longest))).fold(0.0, f64::max) + GUTTER;
            width(&head) + GUTTER + (0..columns).map(column).sum::<f64>()
        };
        let limits = std::iter::successors(Some(self.room), |limit| (*limit > 1.0).then_some(0.8 * limit));
        let is_small = columns <= MOST_COLUMNS && cells.len() <= MOST_ROWS;
        let longest = limits.take_while(|_| is_small).find(|&longest| size(longest) <= self.room);
        if cells.iter().flatten().all(|cell| cell.2 == "0") {
            return self.show(head + "0");
        } else if let Some(longest) = longest {
            let row = |row: &Vec<_>| Vec::from_iter(row.iter().map(|cell| shown(cell, longest))).join(" & ");
            let body = Vec::from_iter(cells.iter().map(row)).join(" \\\\ ");
            let size = size(longest);
            self.place(vec![format!("{head}\\begin{{pmatrix}} {body} \\end{{pmatrix}}")], size);
        } else {
            let [lead, rest] = ["The entries of ", " that are not zero:"].map(|text| Piece::Text(text.into()));
            self.sentence(vec![lead, Piece::Math(self.symbol(symbol).to_owned()), rest]);
        }
        let mut written = dalembert_expr::Set::default();
        for (own, _, source) in cells.iter().flatten().filter(|cell| cell.2 != "0" && cell.1 > longest.unwrap_or(0.0)) {
            written.insert(*own).then(|| self.show(format!("{} = {source}", self.symbol(*own))));
        }
    }

    /// Its members side by side if they fit, and else one below the other.
    fn table(&mut self, columns: &[usize], rows: &[(String, Vec<Sum>)]) {
        let heads = [String::new()].into_iter().chain(columns.iter().map(|&symbol| self.symbol(symbol).to_owned()));
        let row = |(name, values): &(String, Vec<Sum>)| {
            Vec::from_iter([name.clone()].into_iter().chain(values.iter().map(|it| unbroken(&self.setter.sum(it)))))
        };
        let tall = Vec::from_iter([heads.collect()].into_iter().chain(rows.iter().map(row)));
        let wide = Vec::from_iter((0..=columns.len()).map(|j| Vec::from_iter(tall.iter().map(|row| row[j].clone()))));
        let size = |cells: &[Vec<String>]| -> f64 {
            (0..cells[0].len()).map(|j| cells.iter().map(|row| width(&row[j])).fold(0.0, f64::max) + GUTTER).sum()
        };
        let cells = if size(&wide) <= self.room { wide } else { tall };
        let lines = Vec::from_iter(cells.iter().map(|row| row.join(" & ")));
        let (layout, head, body) = ("c".repeat(cells[0].len() - 1), &lines[0], lines[1..].join(" \\\\ "));
        let source = format!("\\begin{{array}}{{l|{layout}}} {head} \\\\ \\hline {body} \\end{{array}}");
        if !matches!(self.blocks.last(), Some(Block::Display(lines)) if lines.last().is_some_and(|it| it.ends_with("{array}")))
        {
            self.left = 0.0;
        }
        self.place(vec![source], size(&cells));
    }
}
