//! Which entry of the model is being lowered, and what has been found wrong so far.

use dalembert_expr::Graph;
use dalembert_model::{Entry, Model, Span};
use dalembert_system::Diagnostic;

pub(crate) struct Source<'m> {
    model: &'m Model,
    owner: &'m str,
    reached: Span,
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
}

impl<'m> Source<'m> {
    pub(super) fn new(model: &'m Model) -> Self {
        Self { model, owner: "", reached: Span::NONE, errors: Vec::new(), warnings: model.warnings.clone() }
    }

    pub(super) fn model(&self) -> &'m Model {
        self.model
    }

    pub(super) fn owner(&self) -> &'m str {
        self.owner
    }

    /// Makes an entry the owner of what is lowered next.
    pub(crate) fn begin<T>(&mut self, entry: &'m Entry<T>) {
        self.begin_section(&entry.name, entry.span);
    }

    /// Likewise for a section that has no entries.
    pub(crate) fn begin_section(&mut self, name: &'m str, span: Span) {
        self.owner = name;
        if !Graph::is_full() {
            self.reached = span;
        }
    }

    /// Where the last entry that was begun with room in the graph is written.
    pub(crate) fn reached(&self) -> Span {
        self.reached
    }

    pub(crate) fn refuse(&mut self, span: Span, message: impl Into<String>, remedy: impl Into<String>) {
        let message = message.into() + &self.model.chain(span);
        self.errors.push(Diagnostic::error(message).remedy(remedy).at(&self.model.place(span)));
    }

    pub(crate) fn warn(&mut self, span: Span, message: impl Into<String>, remedy: impl Into<String>) {
        let message = message.into() + &self.model.chain(span);
        self.warnings.push(Diagnostic::warning(message).remedy(remedy).at(&self.model.place(span)));
    }

    pub(crate) fn errors(&self) -> &[Diagnostic] {
        &self.errors
    }

    /// Those of reading the model, and then those of lowering it.
    pub(crate) fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}
