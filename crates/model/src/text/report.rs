//! Collects all that is wrong with one file.

use dalembert_diagnostic::{Diagnostic, Severity};

use super::{Source, Span};

/// Nobody reads more, and each may cost a search for a similar name.
const MOST: usize = 50;

/// The errors and warnings of a file so far.
pub(crate) struct Report<'a> {
    pub(crate) source: &'a Source,
    found: Vec<(Span, Diagnostic)>,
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
        self.found.iter().filter(|(_, known)| known.severity == severity).count()
    }

    /// Records a diagnostic, at `span` unless it has a place in another file.
    pub(crate) fn add(&mut self, span: Span, diagnostic: Diagnostic) {
        self.errors += usize::from(diagnostic.severity == Severity::Error);
        // An alias repeats its anchor's faults.
        let repeated = self.found.iter().any(|(at, known)| *at == span && known.message == diagnostic.message);
        if !repeated && self.count(diagnostic.severity) < MOST {
            let placed = if diagnostic.place.is_some() { diagnostic } else { diagnostic.at(&self.source.place(span)) };
            self.found.push((span, placed));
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
        self.found.sort_by_key(|(span, _)| span.start);
        let all = self.found.into_iter().map(|(_, diagnostic)| diagnostic);
        if self.errors == 0 {
            return Ok(all.collect());
        }
        let more = full.then(|| Diagnostic::error("there may be more errors").remedy("mend these, and try again"));
        Err(all.filter(|diagnostic| diagnostic.severity == Severity::Error).chain(more).collect())
    }
}
