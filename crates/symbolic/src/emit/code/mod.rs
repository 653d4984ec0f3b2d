//! What generated code has in any language: the model's names, the labels of its outputs, and its statements.

pub(super) mod body;
pub(super) mod comments;
mod formulas;
pub(super) mod labels;
pub(super) mod names;
pub(super) mod parts;
pub(super) mod syntax;
mod variables;
