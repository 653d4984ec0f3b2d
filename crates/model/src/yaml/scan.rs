//! One look at the text before the parser has it, to hide the commas inside an expression's brackets, and to measure it:
//! `serde_yaml` holds a whole document before it shows any, and takes quadratic time over deep brackets.

use std::{borrow::Cow, collections::HashMap};

use dalembert_diagnostic::Diagnostic;

use crate::{
    Span, limits,
    text::{Source, quoted},
};

/// A text for the parser, in which every byte keeps its position.
pub(super) struct Prepared<'a> {
    pub(super) text: Cow<'a, str>,
    /// What stands for a hidden comma, if there is any.
    pub(super) mask: Option<char>,
}

pub(super) fn prepare(source: &Source) -> Result<Prepared<'_>, (Span, Diagnostic)> {
    let text = source.text();
    let mut scanner = Scanner { bytes: text.as_bytes(), at_token: true, at_block_entry: true, ..Scanner::default() };
    scanner.run();
    let here = |at: usize| move |refusal| (Span::new(at, at + 1), refusal);
    limits::NESTING.check(scanner.deepest).map_err(here(scanner.last_within_nesting))?;
    limits::YAML_NODES.check(scanner.nodes).map_err(here(scanner.last_within_nodes))?;
    check_anchors(source, &scanner.anchors)?;
    if scanner.commas.is_empty() && !text.contains('\t') {
        return Ok(Prepared { text: Cow::Borrowed(text), mask: None });
    }

    let mask = ['`', '$', '\\', ';', '~'].into_iter().find(|&c| !text.contains(c)).unwrap_or('`');
    let mut bytes = spaces_for_tabs(text).into_bytes();
    for &at in &scanner.commas {
        bytes[at as usize] = mask as u8;
    }
    let text = String::from_utf8(bytes).expect("ASCII was replaced by ASCII");
    Ok(Prepared { text: Cow::Owned(text), mask: (!scanner.commas.is_empty()).then_some(mask) })
}

/// YAML lets an anchor's name be used again, but `serde_yaml` then gives its aliases the value of the next anchor.
fn check_anchors(source: &Source, anchors: &[Span]) -> Result<(), (Span, Diagnostic)> {
    let Some(&last) = anchors.last() else { return Ok(()) };
    limits::ANCHORS.check(anchors.len()).map_err(|refusal| (last, refusal))?;
    let mut seen = HashMap::new();
    for &anchor in anchors {
        if let Some(first) = seen.insert(source.slice(anchor), anchor) {
            let error = Diagnostic::error(format!("the anchor {} is repeated", quoted(source.slice(anchor))));
            let remedy = format!("the first is on line {}; give each its own name", source.place(first).line);
            return Err((anchor, error.remedy(remedy)));
        }
    }
    // The parser converts a number again at each alias of it, and does not show how long it was.
    let digits = source.text().split(|c: char| !c.is_ascii_digit()).max_by_key(|run| run.len()).unwrap_or_default();
    limits::DIGITS.check(digits.len()).map_err(|refusal| (source.span_of(digits), refusal))
}

/// The parser refuses tabs in harmless places too. Only those that indent something are ambiguous.
fn spaces_for_tabs(text: &str) -> String {
    let mut spaced = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        let content = line.trim_start();
        let indentation = if content.is_empty() || content.starts_with('#') { 0 } else { line.len() - content.len() };
        spaced.push_str(&line[..indentation]);
        spaced.push_str(&line[indentation..].replace('\t', " "));
    }
    spaced
}

#[derive(Default)]
struct Scanner<'a> {
    bytes: &'a [u8],
    at: usize,
    line_start: usize,
    /// Whether a node may start here, rather than a plain scalar go on.
    at_token: bool,
    /// Whether the next token starts an entry of the innermost bracket.
    at_entry: bool,
    /// Whether it is the first of its line, or follows a dash.
    at_block_entry: bool,
    /// The column of the latest such token, and that of the key or dash whose value is being read.
    entry_column: usize,
    owner_column: usize,
    brackets: Vec<u8>,
    anchors: Vec<Span>,
    /// The lists that this line has opened, as in `- - a`.
    dashes: usize,
    parentheses: usize,
    /// The commas to hide; those past `settled` wait for their parenthesis to close.
    commas: Vec<u32>,
    settled: usize,
    nodes: usize,
    deepest: usize,
    last_within_nodes: usize,
    last_within_nesting: usize,
}

impl Scanner<'_> {
    fn run(&mut self) {
        while let Some(&byte) = self.bytes.get(self.at) {
            match byte {
                b'\n' => (self.line_start, self.dashes, self.at_block_entry) = (self.at + 1, 0, true),
                b' ' | b'\t' => {}
                b'#' if self.at == 0 || self.bytes[self.at - 1].is_ascii_whitespace() => self.skip_until(b"\n"),
                _ => self.token(byte),
            }
            self.at += 1;
        }
        self.end_scalar();
    }

    fn token(&mut self, byte: u8) {
        let flow = self.brackets.last().copied();
        if std::mem::take(&mut self.at_block_entry) && flow.is_none() {
            self.entry_column = self.at - self.line_start;
            // Plain text goes on in the lines that are indented under its key.
            self.at_token |= self.entry_column <= self.owner_column;
        }
        if std::mem::take(&mut self.at_entry) && !matches!(byte, b']' | b'}') {
            self.count(if flow == Some(b'{') { 2 } else { 1 });
        }
        let before_space = self.bytes.get(self.at + 1).is_none_or(u8::is_ascii_whitespace);
        match byte {
            b'[' | b'{' if self.at_token || flow.is_some() => self.open(byte),
            b']' | b'}' if flow.is_some() => {
                self.brackets.pop();
                self.end_scalar();
            }
            b',' if self.parentheses > 0 => self.commas.push(self.at as u32),
            b',' if flow.is_some() => (self.at_token, self.at_entry) = (true, true),
            b':' if before_space || self.at_token => {
                self.count(if flow == Some(b'{') { 0 } else { 2 });
                self.owner_column = self.entry_column;
                self.end_scalar();
            }
            b'-' | b'?' if self.at_token && before_space => {
                self.count(if byte == b'-' { 1 } else { 2 });
                (self.owner_column, self.at_block_entry) = (self.entry_column, true);
                self.dashes += 1;
                self.reach(self.dashes);
            }
            b'&' if self.at_token => self.anchor(),
            b'!' if self.at_token => self.skip_until(b" \t\n,[]{}"),
            b'"' | b'\'' if self.at_token => self.skip_quoted(byte),
            b'|' | b'>' if self.at_token && flow.is_none() => self.skip_block_scalar(),
            _ => self.plain(byte, flow.is_some()),
        }
    }

    fn plain(&mut self, byte: u8, in_flow: bool) {
        self.at_token =
            self.at_token && self.bytes[self.line_start..=self.at] == b"---"[..(self.at + 1 - self.line_start).min(3)];
        match byte {
            b'(' if in_flow => self.parentheses += 1,
            b')' if self.parentheses > 0 => {
                self.parentheses -= 1;
                if self.parentheses == 0 {
                    self.settled = self.commas.len();
                }
            }
            _ => {}
        }
    }

    fn anchor(&mut self) {
        let (start, in_name) = (self.at, |byte: &&u8| byte.is_ascii_alphanumeric() || b"_-".contains(byte));
        self.at += self.bytes[start + 1..].iter().take_while(in_name).count();
        self.anchors.push(Span::new(start, self.at + 1));
    }

    fn count(&mut self, nodes: usize) {
        if self.nodes <= limits::YAML_NODES.most {
            self.last_within_nodes = self.at;
        }
        self.nodes += nodes;
    }

    fn reach(&mut self, depth: usize) {
        if self.deepest <= limits::NESTING.most {
            self.last_within_nesting = self.at;
        }
        self.deepest = self.deepest.max(depth);
    }

    fn open(&mut self, bracket: u8) {
        self.brackets.push(bracket);
        self.reach(self.brackets.len());
        self.end_scalar();
        self.at_entry = true;
    }

    /// Commas after a parenthesis that never closed are left to YAML, so that the error shows at that parenthesis.
    fn end_scalar(&mut self) {
        self.count(self.commas.len() - self.settled);
        self.commas.truncate(self.settled);
        (self.parentheses, self.at_token) = (0, true);
    }

    /// Moves to the last byte before one of `ends`.
    fn skip_until(&mut self, ends: &[u8]) {
        self.at += self.bytes[self.at + 1..].iter().take_while(|byte| !ends.contains(byte)).count();
    }

    fn skip_quoted(&mut self, quote: u8) {
        self.at += 1;
        while let Some(&byte) = self.bytes.get(self.at).filter(|&&byte| byte != quote) {
            self.at += if byte == b'\\' && quote == b'"' { 2 } else { 1 };
        }
    }

    fn skip_block_scalar(&mut self) {
        self.skip_until(b"\n");
        while let Some(line) = self.bytes.get(self.at + 2..) {
            let inner = line.iter().take_while(|&&byte| byte == b' ').count();
            if inner <= self.owner_column && line.get(inner) != Some(&b'\n') {
                break;
            }
            self.at += 1;
            self.skip_until(b"\n");
        }
    }
}
