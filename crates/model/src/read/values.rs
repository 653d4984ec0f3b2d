//! The values that keys take: expressions, vectors, rotations and references.

use super::{Reader, fields::Fields};
use crate::{
    Axis, Coordinate, Equation, Expr, Frame, Id, Span, Turn, Vector,
    dependence::{Allowed, Check},
    grammar::{self, ANY},
    syntax::{Local, Parser, Symbol},
    text::{quoted, suggest},
    yaml::{Value, Yaml},
};

pub(super) fn zeros() -> Vector {
    [0.0; 3].map(Expr::number)
}

impl<'a> Reader<'a> {
    pub(super) fn parser<'p>(&'p mut self, node: &'p Yaml, wanted: &str) -> Option<Parser<'p, 'a>> {
        let Value::Scalar { text, verbatim } = &node.value else {
            let is_empty = matches!(node.value, Value::Empty);
            self.mismatch(
                node,
                wanted,
                if is_empty { "it after the colon" } else { "one value, with no square or curly brackets" },
            );
            return None;
        };
        Some(Parser::new(node.span, (!verbatim).then_some(text), &self.model.names, &mut self.report))
    }

    /// Has `expr` checked, once all that it may refer to has been read.
    pub(super) fn require(&mut self, expr: &Expr, key: &'static str, allowed: Allowed) {
        if expr.as_number().is_none() {
            self.checks.push(Check { expr: expr.clone(), key, allowed });
        }
    }

    pub(super) fn expr_with(&mut self, node: &Yaml, key: &'static str, allowed: Allowed, local: Local) -> Expr {
        let parsed = self.parser(node, "a number or an expression").and_then(|parser| parser.with(local).expression());
        let expr = parsed.unwrap_or_else(|| Expr::number(0.0));
        self.require(&expr, key, allowed);
        expr
    }

    pub(super) fn expr(&mut self, node: &Yaml, key: &'static str, allowed: Allowed) -> Expr {
        self.expr_with(node, key, allowed, Local::None)
    }

    pub(super) fn optional(&mut self, fields: Fields, key: &'static str, allowed: Allowed) -> Option<Expr> {
        fields.get(key).map(|node| self.expr(node, key, allowed))
    }

    pub(super) fn expr_or(&mut self, fields: Fields, key: &'static str, default: f64, allowed: Allowed) -> Expr {
        self.optional(fields, key, allowed).unwrap_or_else(|| Expr::number(default))
    }

    pub(super) fn constant(&mut self, fields: Fields, key: &'static str, default: f64) -> Expr {
        self.expr_or(fields, key, default, Allowed::CONSTANT)
    }

    pub(super) fn equation(&mut self, node: &Yaml, key: &'static str, allowed: Allowed) -> Equation {
        let residual = self.parser(node, "an equation").and_then(Parser::equation).unwrap_or_else(|| Expr::number(0.0));
        self.require(&residual, key, allowed);
        Equation { residual, text: node.text().unwrap_or_default().to_owned() }
    }

    pub(super) fn vector(&mut self, fields: Fields, key: &'static str, allowed: Allowed) -> Option<Vector> {
        fields.get(key).map(|node| self.vector_at(node, key, allowed))
    }

    pub(super) fn vector_at(&mut self, node: &Yaml, key: &'static str, allowed: Allowed) -> Vector {
        let mut vector = zeros();
        let items = self.list(node, 2, 3);
        for (component, item) in vector.iter_mut().zip(items) {
            *component = self.expr(item, key, allowed);
            if items.len() == 2 {
                self.missing_comma(component);
            }
        }
        vector
    }

    pub(super) fn rotation(&mut self, fields: Fields, key: &'static str, allowed: Allowed) -> Vec<Turn> {
        let Some(node) = fields.get(key) else { return Vec::new() };
        let items = if let Value::List(items) = &node.value { items } else { std::slice::from_ref(node) };
        let turns: Vec<Turn> = items.iter().map(|item| self.turn(item, key, allowed)).collect();
        if items.len() > 1
            && items.iter().zip(&turns).all(|(item, turn)| item.text().is_some() && matches!(turn, Turn::Axis(..)))
        {
            let remedy = "for turns about x, y and z, write `[{x: a}, {y: b}, {z: c}]`";
            self.report.warning(node.span, "each of these angles turns about z, so they only add up", remedy);
        }
        turns
    }

    fn turn(&mut self, node: &Yaml, key: &'static str, allowed: Allowed) -> Turn {
        if let Some(&Symbol::Orientation(id)) = node.text().and_then(|name| self.model.names.values.get(name)) {
            if key == "orientation" {
                self.report.error(node.span, "a start cannot depend on a coordinate", "write the rotation out");
            }
            return Turn::Orientation(id);
        }
        if !matches!(node.value, Value::Map(_)) {
            return Turn::Axis(Axis::Z, self.expr(node, key, allowed));
        }
        let fields = self.fields(node, node.span, grammar::TURN);
        match fields.form() {
            "x" => Turn::Axis(Axis::X, self.expr_or(fields, "x", 0.0, allowed)),
            "y" => Turn::Axis(Axis::Y, self.expr_or(fields, "y", 0.0, allowed)),
            "z" => Turn::Axis(Axis::Z, self.expr_or(fields, "z", 0.0, allowed)),
            _ => {
                let axis = self.vector(fields, "axis", allowed).unwrap_or_else(zeros);
                if axis[0].span != Span::NONE
                    && axis[1].span != Span::NONE
                    && axis.iter().all(|component| component.as_number() == Some(0.0))
                {
                    self.report.error(
                        axis[0].span.to(axis[1].span).to(axis[2].span),
                        "the axis has no direction",
                        "make it other than zero",
                    );
                }
                Turn::Direction { axis, angle: self.expr_or(fields, "angle", 0.0, allowed) }
            }
        }
    }

    fn known_frame(&mut self, node: &Yaml) -> Option<Id<Frame>> {
        let name = self.word(node, "the name of a frame")?;
        self.model.names.frame(name, node.span, &mut self.report)
    }

    /// The frame that `key` names; by default the world.
    pub(super) fn frame(&mut self, fields: Fields, key: &str) -> Id<Frame> {
        fields.get(key).and_then(|node| self.known_frame(node)).unwrap_or(Frame::WORLD)
    }

    /// `least` to `most` frames, all different.
    pub(super) fn frames(&mut self, fields: Fields, key: &str, least: usize, most: usize) -> Vec<Id<Frame>> {
        let Some(node) = fields.get(key) else { return Vec::new() };
        let items = if least == 1 { self.one_or_more(node, ANY) } else { self.list(node, least, most) };
        let mut seen = std::collections::HashSet::new();
        let mut frames = Vec::new();
        for item in items {
            match self.known_frame(item) {
                Some(frame) if seen.insert(frame) => frames.push(frame),
                Some(_) => {
                    self.report.error(item.span, format!("`{key}` names this frame twice"), "name different frames")
                }
                None => {}
            }
        }
        frames
    }

    pub(super) fn two_frames(&mut self, fields: Fields, key: &str) -> [Id<Frame>; 2] {
        self.frames(fields, key, 2, 2).try_into().unwrap_or([Frame::WORLD; 2])
    }

    /// The scalar coordinate that the key `coordinate` names.
    pub(super) fn coordinate(&mut self, fields: Fields) -> Id<Coordinate> {
        let named =
            fields.get("coordinate").and_then(|node| Some((self.word(node, "the name of a coordinate")?, node.span)));
        let Some((name, span)) = named else { return Id::new(0) };
        let values = &self.model.names.values;
        match values.get(name) {
            Some(&Symbol::Coordinate(id)) => return id,
            Some(Symbol::Orientation(_)) => {
                self.report.error(
                    span,
                    format!("`{name}` is an orientation, not one number"),
                    "put a torque on a frame that it turns",
                );
            }
            _ => {
                let scalars = values.iter().filter(|(_, symbol)| matches!(symbol, Symbol::Coordinate(_)));
                let remedy = if self.report.is_full() {
                    String::new()
                } else {
                    suggest(name, "use", scalars.map(|(name, _)| name.as_str()))
                };
                self.report.error(span, format!("{} is not a coordinate", quoted(name)), remedy);
            }
        }
        Id::new(0)
    }
}
