//! What differs between the statements of two languages.

use dalembert_expr::{Step, Value};

use super::body::Block;

/// How tightly a piece of source binds.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(in crate::emit) enum Binding {
    Conditional,
    Sum,
    Product,
    Sign,
    Atom,
}

impl Binding {
    /// `text`, which binds as `self`, in brackets if that is less tightly than `needed`.
    pub(in crate::emit) fn enclose(self, text: &str, needed: Self) -> String {
        if self < needed { format!("({text})") } else { text.to_owned() }
    }
}

/// Gives the source of an operand, in brackets if it binds less tightly than is asked.
pub(in crate::emit) type Operands<'a> = &'a mut dyn FnMut(Value, Binding) -> String;

/// How one function is written in a language.
pub(in crate::emit) trait Syntax {
    /// The most angles whose sines and cosines share a statement.
    const ANGLES_IN_A_CALL: usize;

    /// The statement that gives a value a name.
    fn bind(name: &str, text: &str) -> String;

    /// The statement that declares and works out the sines and the cosines.
    fn sines(&self, angles: &[String], names: [Vec<String>; 2]) -> String;

    fn number(&self, number: f64) -> String;

    /// Source for an entry of an array, after any statements that it needs.
    fn read(&self, block: &mut Block, value: Value, place: (u8, usize)) -> String;

    /// Source for a step that is neither a leaf, a sine, a cosine nor one of + − × ÷.
    fn operation(&self, step: Step, of: Operands) -> (String, Binding);

    /// The statement that stores an output, with its label.
    fn store(&self, output: usize, text: &str) -> String;
}
