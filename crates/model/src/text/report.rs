//! Collects all that is wrong with one file.

use dalembert_diagnostic::{Diagnostic, Severity};

use super::{Source, Span};

/// Nobody reads more, and each may cost a search for a similar name.
const MOST: usize = 50;

/// The errors and warnings of a file so far.
pub(crate) struct Report<'a> {
    pub(crate) source: &'a Source,
    /// Each with the chain of parts that led to it.
    found: Vec<(Span, Diagnostic, String)>,
    errors: usize,
}

impl<'a> Report<'a> {
    pub(crate) fn new(source: &'a Source) -> Self {
        Self { source, found: Vec::new(), errors: 0 }
    }

    /// How many errors there have been, repeats included.
    pub(crate) fn errors(&self) -> usize {
        self.errors
    }

    /// Whether further errors would be dropped, so that composing them is wasted.
    pub(crate) fn is_full(&self) -> bool {
        self.errors > 4 * MOST || self.count(Severity::Error) >= MOST
    }

    fn count(&self, severity: Severity) -> usize {
        self.found.iter().filter(|(_, known, _)| known.severity == severity).count()
    }

    /// The same report, for a source that includes this one's.
    pub(crate) fn about(self, source: &Source) -> Report<'_> {
        Report { source, found: self.found, errors: self.errors }
    }

    /// Records a diagnostic, at `span` unless it has a place in another file.
    pub(crate) fn add(&mut self, span: Span, diagnostic: Diagnostic) {
        self.errors += usize::from(diagnostic.severity == Severity::Error);
        self.keep(span, diagnostic, self.source.chain(span));
    }

    /// Takes over the report of the part at `span`.
    pub(crate) fn adopt(&mut self, span: Span, mut part: Report, chain: &str) {
        self.errors += part.errors.min(part.count(Severity::Error));
        part.found.sort_by_key(|(span, ..)| span.start);
        part.found.into_iter().for_each(|(_, diagnostic, inner)| self.keep(span, diagnostic, inner + chain));
    }

    fn keep(&mut self, span: Span, diagnostic: Diagnostic, chain: String) {
        if self.count(diagnostic.severity) >= MOST {
            return;
        }
        let placed = if diagnostic.place.is_some() { diagnostic } else { diagnostic.at(&self.source.place(span)) };
        // An alias repeats its anchor's faults, and each use of a part repeats the part's.
        if !self.found.iter().any(|(_, known, _)| known.place == placed.place && known.message == placed.message) {
            self.found.push((span, placed, chain));
        }
    }

    pub(crate) fn error(&mut self, span: Span, cause: impl Into<String>, remedy: impl Into<String>) {
        self.add(span, Diagnostic::error(cause).remedy(remedy));
    }

    pub(crate) fn warning(&mut self, span: Span, cause: impl Into<String>, remedy: impl Into<String>) {
        self.add(span, Diagnostic::warning(cause).remedy(remedy));
    }

    /// The warnings or, if there are any, the errors; in the file's order.
    pub(crate) fn finish(mut self) -> Result<Vec<Diagnostic>, Vec<Diagnostic>> {
        let full = self.is_full();
        self.found.sort_by_key(|(span, ..)| span.start);
        let all = self.found.into_iter().map(|(_, it, chain)| Diagnostic { message: it.message + &chain, ..it });
        if self.errors == 0 {
            return Ok(all.collect());
        }
        let more = full.then(|| Diagnostic::error("there may be more errors").remedy("mend these, and try again"));
        Err(all.filter(|diagnostic| diagnostic.severity == Severity::Error).chain(more).collect())
    }
}
