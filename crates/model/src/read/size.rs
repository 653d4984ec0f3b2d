//! Holds a tree to the limits before any of its model is built, which takes many times the memory.

use dalembert_diagnostic::Diagnostic;

use crate::{
    Model, Span, limits,
    syntax::Size,
    yaml::{Pair, Value, Yaml},
};

type Checked = Result<(), (Span, Diagnostic)>;

/// The first limit that the model is past, if any.
pub(super) fn check(root: &Yaml) -> Checked {
    let mut terms = 0;
    for Pair { key, span, value } in root.pairs() {
        let within = match &**key {
            "description" => continue,
            "coordinates" => limits::COORDINATES.check(value.pairs().len()),
            "frames" | "bodies" | "joints" => limits::FRAMES.check(value.pairs().len()),
            "contacts" => limits::CONTACTS.check(value.pairs().len()),
            _ => Ok(()),
        };
        within.map_err(|refusal| (*span, refusal))?;
        expressions(value, &mut terms)?;
    }
    Ok(())
}

/// The same, once parts, joints and patterns of names have added to it, and before its channels are listed.
pub(super) fn check_model(model: &Model) -> Result<(), Diagnostic> {
    limits::COORDINATES.check(model.coordinates.len())?;
    limits::FRAMES.check(model.frames.len() - 1)?;
    limits::CONTACTS.check(model.contacts.len())
}

/// Takes every value under `node` for an expression: a name or a path is a short one.
fn expressions(node: &Yaml, terms: &mut usize) -> Checked {
    match &node.value {
        Value::Empty => Ok(()),
        Value::List(items) => items.iter().try_for_each(|item| expressions(item, terms)),
        Value::Map(pairs) => pairs.iter().try_for_each(|pair| expressions(&pair.value, terms)),
        Value::Scalar { text, .. } => {
            let size = Size::of(text);
            *terms += size.terms;
            let within = limits::EXPRESSION_NESTING.check(size.nesting).and(limits::TERMS.check(*terms));
            within.map_err(|refusal| (node.span, refusal))
        }
    }
}
