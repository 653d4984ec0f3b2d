//! A file's text, and places in it.

use std::sync::Arc;

use dalembert_diagnostic::Place;

/// Characters are counted in blocks of this many bytes, so that a column is found without walking its line.
const BLOCK: usize = 1024;

/// A stretch of a file, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub(crate) start: u32,
    pub(crate) end: u32,
}

impl Span {
    /// Of something that is written nowhere.
    pub const NONE: Self = Self { start: 0, end: 0 };

    /// The file's first character, for what concerns the whole file.
    pub(crate) const START: Self = Self { start: 0, end: 1 };

    pub(crate) fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    /// From the start of this one to the end of another. If that lies before, as an alias may, just this one.
    pub(crate) fn to(self, other: Self) -> Self {
        Self { start: self.start, end: self.end.max(other.end) }
    }

    /// The shortest that covers both.
    pub(crate) fn union(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    pub(crate) fn len(self) -> usize {
        self.end.saturating_sub(self.start) as usize
    }
}

/// A named text, and after it the texts of its parts. A span tells which by where it lies.
#[derive(Clone, Debug, Default)]
pub(crate) struct Source {
    file: Arc<File>,
    /// The stretch of the file that is used, and of the parts that follow it.
    extent: Span,
    parts: Vec<Region>,
}

#[derive(Clone, Debug)]
struct Region {
    start: u32,
    source: Source,
    /// What a message about it ends with.
    chain: String,
}

/// What takes a part's own spans to where they lie in the source that includes it.
#[derive(Clone, Copy)]
pub(crate) struct Shift(u32);

impl Shift {
    pub(crate) fn of(self, span: Span) -> Span {
        let [start, end] = [span.start, span.end].map(|at| at.wrapping_add(self.0));
        if span == Span::NONE { span } else { Span { start, end } }
    }
}

impl Source {
    /// Lines end in `\n`.
    pub(crate) fn new(name: &str, text: String) -> Self {
        Self { extent: Span::new(0, text.len()), file: Arc::new(File::new(name, text)), parts: Vec::new() }
    }

    /// The same file, of which only this stretch is used.
    pub(crate) fn window(&self, extent: Span) -> Self {
        Self { file: self.file.clone(), extent, parts: Vec::new() }
    }

    pub(crate) fn include(&mut self, part: Self, chain: String) -> Shift {
        // A span may end just past its text.
        let start = self.extent.end + 2;
        self.extent.end = start + part.extent.len() as u32;
        let shift = Shift(start.wrapping_sub(part.extent.start));
        self.parts.push(Region { start, source: part, chain });
        shift
    }

    pub(crate) fn name(&self) -> &str {
        &self.file.name
    }

    pub(crate) fn text(&self) -> &str {
        &self.file.text
    }

    /// Where `part`, a slice of the text, lies in it.
    pub(crate) fn span_of(&self, part: &str) -> Span {
        let start = part.as_ptr().addr() - self.text().as_ptr().addr();
        Span::new(start, start + part.len().max(1))
    }

    /// The part that a span lies in, if any, and the span as that part has it.
    fn part_at(&self, span: Span) -> Option<(&Region, Span)> {
        let region = self.parts[..self.parts.partition_point(|region| region.start <= span.start)].last()?;
        Some((region, Shift(region.source.extent.start.wrapping_sub(region.start)).of(span)))
    }

    pub(crate) fn slice(&self, span: Span) -> &str {
        match self.part_at(span) {
            Some((region, span)) => region.source.slice(span),
            None => self.text().get(span.start as usize..span.end as usize).unwrap_or_default(),
        }
    }

    pub(crate) fn place(&self, span: Span) -> Place {
        self.part_at(span).map_or_else(|| self.file.place(span), |(region, span)| region.source.place(span))
    }

    /// The parts that lead to a span, the innermost first, as the end of a message.
    pub(crate) fn chain(&self, span: Span) -> String {
        self.part_at(span).map_or(String::new(), |(region, span)| region.source.chain(span) + &region.chain)
    }
}

/// A text with an index of its lines.
#[derive(Debug, Default)]
struct File {
    name: String,
    text: String,
    line_starts: Vec<u32>,
    characters_before_block: Vec<u32>,
}

fn count_characters(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte & 0xc0 != 0x80).count()
}

impl File {
    fn new(name: &str, text: String) -> Self {
        let line_starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at as u32 + 1)).collect();
        let mut characters_before_block = vec![0];
        let mut total = 0;
        for block in text.as_bytes().chunks(BLOCK) {
            total += count_characters(block) as u32;
            characters_before_block.push(total);
        }
        Self { name: name.to_owned(), text, line_starts, characters_before_block }
    }

    fn characters_before(&self, offset: usize) -> usize {
        let block = offset / BLOCK;
        self.characters_before_block[block] as usize + count_characters(&self.text.as_bytes()[block * BLOCK..offset])
    }

    fn place(&self, span: Span) -> Place {
        if span == Span::NONE {
            return Place::default();
        }
        let start = self.text.floor_char_boundary(span.start as usize);
        let line = self.line_starts.partition_point(|&at| at as usize <= start);
        let line_start = self.line_starts[line - 1] as usize;
        let line_end = self.line_starts.get(line).map_or(self.text.len(), |&next| next as usize - 1);
        let column = 1 + self.characters_before(start) - self.characters_before(line_start);

        let (before, after) = (&self.text[line_start..start], &self.text[start..line_end]);
        let length = span.len();
        let underlined = after.char_indices().take(Place::CONTEXT).take_while(|&(at, _)| at < length);
        let text = Place::excerpt(before, after);
        Place { file: self.name.clone(), line, column, width: underlined.count().max(1), text }
    }
}
