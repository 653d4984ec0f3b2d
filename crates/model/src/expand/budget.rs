//! What repetitions and parts have added to a model, counted before it is built.

use dalembert_diagnostic::Diagnostic;

use crate::{
    limits,
    syntax::Size,
    yaml::{Value, Yaml},
};

#[derive(Default)]
pub(crate) struct Budget {
    nodes: usize,
    terms: usize,
    bytes: usize,
    is_spent: bool,
}

impl Budget {
    /// Whether a limit has been passed, so that nothing more should be read.
    pub(crate) fn is_spent(&self) -> bool {
        self.is_spent
    }

    /// Ends the reading, for a limit that is kept elsewhere.
    pub(crate) fn exhaust(&mut self) {
        self.is_spent = true;
    }

    pub(crate) fn spend(&mut self, nodes: usize, bytes: usize) -> Result<(), Diagnostic> {
        (self.nodes, self.bytes) = (self.nodes + nodes, self.bytes + bytes);
        let within = limits::EXPANDED_NODES.check(self.nodes).and(limits::EXPANDED_BYTES.check(self.bytes));
        within.and(limits::EXPANDED_TERMS.check(self.terms)).inspect_err(|_| self.is_spent = true)
    }

    pub(crate) fn spend_on(&mut self, node: &Yaml) -> Result<(), Diagnostic> {
        match &node.value {
            Value::Empty => self.spend(1, 0),
            Value::Scalar { text, .. } => {
                self.terms += Size::of(text).terms;
                self.spend(1, text.len())
            }
            Value::List(items) => items.iter().try_for_each(|item| self.spend_on(item)).and(self.spend(1, 0)),
            Value::Map(pairs) => {
                pairs.iter().try_for_each(|pair| self.spend(1, pair.key.len()).and(self.spend_on(&pair.value)))?;
                self.spend(1, 0)
            }
        }
    }
}
