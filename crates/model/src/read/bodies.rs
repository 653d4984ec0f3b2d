//! Bodies.

use super::{Reader, values::zeros};
use crate::{
    Body, Expr, Frame,
    dependence::Allowed,
    grammar,
    yaml::{Pair, Value, Yaml},
};

impl Reader<'_> {
    /// The frames have been read, the links among them.
    pub(super) fn body(&mut self, pair: &Pair) -> Body {
        let frame =
            if self.stray_key(pair) { None } else { self.model.names.frame(&pair.key, pair.span, &mut self.report) };
        if frame == Some(Frame::WORLD) {
            self.report.error(pair.span, "the world cannot be a body", "put the mass on a frame");
        }
        let fields = self.fields(&pair.value, pair.span, grammar::BODY);
        Body {
            frame: frame.unwrap_or(Frame::WORLD),
            mass: self.constant(fields, "mass", 0.0),
            inertia: self.inertia(fields.get("inertia")),
            center: self.vector(fields, "center", Allowed::CONSTANT).unwrap_or_else(zeros),
        }
    }

    fn inertia(&mut self, node: Option<&Yaml>) -> [Expr; 6] {
        let mut tensor = [0.0; 6].map(Expr::number);
        match node {
            Some(node @ Yaml { value: Value::List(items), .. }) if matches!(items.len(), 3 | 6) => {
                for (entry, item) in tensor.iter_mut().zip(self.list(node, 3, 6)) {
                    *entry = self.expr(item, "inertia", Allowed::CONSTANT);
                }
            }
            Some(Yaml { value: Value::List(items), span }) => {
                let remedy = "write one number, `[Ixx, Iyy, Izz]` or `[Ixx, Iyy, Izz, Ixy, Ixz, Iyz]`, with commas between and decimal points";
                self.report.error(*span, format!("expected a list of 3 or 6, but this has {}", items.len()), remedy);
            }
            Some(node) => tensor[..3].fill(self.expr(node, "inertia", Allowed::CONSTANT)),
            None => {}
        }
        tensor
    }
}
