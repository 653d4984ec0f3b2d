//! How large an expression is, found without storing any of it.

use super::lexer::{self, Token};

#[derive(Default)]
pub(crate) struct Size {
    /// Names, numbers and operators. A comma counts, since `min` and `max` take an operation for each.
    pub(crate) terms: usize,
    /// The most brackets and exponents that anything stands in.
    pub(crate) nesting: usize,
}

impl Size {
    pub(crate) fn of(text: &str) -> Self {
        let mut size = Self::default();
        // The depth here, and just inside each open bracket.
        let (mut depth, mut open) = (0_u32, Vec::new());
        let mut follows_value = false;
        for token in lexer::tokens(text) {
            match token {
                Token::Symbol('(') => {
                    depth += 1;
                    open.push(depth);
                }
                Token::Symbol(')') => depth = open.pop().map_or(0, |inside| inside - 1),
                Token::Symbol('^') => depth += 1,
                Token::Symbol(_) if follows_value => depth = open.last().copied().unwrap_or(0),
                _ => {}
            }
            size.terms += usize::from(!matches!(token, Token::Symbol('(' | ')')));
            size.nesting = size.nesting.max(depth as usize);
            follows_value = matches!(token, Token::Number(_) | Token::Name(_) | Token::Symbol(')'));
        }
        size
    }
}
