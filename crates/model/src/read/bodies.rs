//! Bodies.

use super::{Reader, fields::Fields, shapes::Spread, values::zeros};
use crate::{
    Body, Dimension, Expr, Frame, Id,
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
        let (errors, shapes) = (self.report.errors(), self.shapes(fields));
        let spread = self.spread(fields, frame.unwrap_or(Frame::WORLD));
        if let Some(frame) = frame.filter(|_| self.report.errors() == errors) {
            self.model.frames.0[frame.index()].item.shapes.extend(shapes);
            self.stock.spreads.extend(spread);
        }
        Body {
            frame: frame.unwrap_or(Frame::WORLD),
            mass: self.expr_or(fields, "mass", 0.0, Allowed::CONSTANT.of(Dimension::MASS)),
            inertia: self.inertia(fields.get("inertia")),
            center: self.vector(fields, "center", Allowed::CONSTANT.of(Dimension::LENGTH)).unwrap_or_else(zeros),
        }
    }

    /// What `density` or `uniform` asks for.
    fn spread(&mut self, fields: Fields, frame: Id<Frame>) -> Option<Spread> {
        let uniform = self.flag(fields.get("uniform"));
        let asker = fields.pair("density").or(fields.pair("uniform").filter(|_| uniform))?;
        let density = self.optional(fields, "density", Allowed::CONSTANT);
        for given in ["center", "inertia"].into_iter().filter_map(|key| fields.pair(key)) {
            let cause = format!("`{}` does not go with `{}`, which works it out from the shapes", given.key, asker.key);
            self.report.error(given.span, cause, "remove one of them");
        }
        match (&density, fields.pair("mass")) {
            (Some(_), Some(mass)) => self.report.error(
                mass.span,
                "`mass` does not go with `density`, which works it out from the shapes",
                "remove one of them; `uniform: true` spreads a given mass over the shapes",
            ),
            (None, None) => {
                self.report.error(asker.span, "there is no `mass` to spread", "add it, or give a `density`")
            }
            _ => {}
        }
        Some(Spread { frame, density, span: asker.span.to(asker.value.span) })
    }

    fn inertia(&mut self, node: Option<&Yaml>) -> [Expr; 6] {
        let (mut tensor, allowed) = ([0.0; 6].map(Expr::number), Allowed::CONSTANT.of(Dimension::INERTIA));
        match node {
            Some(node @ Yaml { value: Value::List(items), .. }) if matches!(items.len(), 3 | 6) => {
                for (entry, item) in tensor.iter_mut().zip(self.list(node, 3, 6)) {
                    *entry = self.expr(item, "inertia", allowed);
                }
            }
            Some(Yaml { value: Value::List(items), span }) => {
                let remedy = "write one number, `[Ixx, Iyy, Izz]` or `[Ixx, Iyy, Izz, Ixy, Ixz, Iyz]`, with commas \
                     between the entries and a point in decimals";
                self.report.error(*span, format!("expected a list of 3 or 6, but this has {}", items.len()), remedy);
            }
            Some(node) => {
                let moments = self.number_or_vector(node, "inertia", allowed);
                tensor[..3].iter_mut().zip(moments.iter().cycle()).for_each(|(entry, it)| *entry = it.clone());
            }
            None => {}
        }
        tensor
    }
}
