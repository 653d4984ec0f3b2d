//! The values that keys take: expressions, vectors, rotations and references.

use super::{Reader, fields::Fields};
use crate::{
    Axis, Coordinate, Dimension, Equation, Expr, Frame, FrameKind, Id, Node, Op, Span, Turn, Vector,
    dependence::{Allowed, Check},
    grammar::{self, ANY},
    syntax::{Local, Parser, Symbol},
    text::{quoted, suggest},
    units::Unit,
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
        if !matches!(expr.nodes[..], [Node { op: Op::Number(_), .. }]) {
            self.checks.push(Check { expr: expr.clone(), key, allowed, like: None });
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

    /// A constant of a known dimension.
    pub(super) fn quantity(&mut self, fields: Fields, key: &'static str, default: f64, dimension: Dimension) -> Expr {
        self.expr_or(fields, key, default, Allowed::CONSTANT.of(dimension))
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
        if let Value::Scalar { .. } = node.value {
            let vector = self.parser(node, "a vector").and_then(Parser::vector).unwrap_or_else(zeros);
            vector.iter().for_each(|component| self.require(component, key, allowed));
            return vector;
        }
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

    /// One number, or the three of a vector.
    pub(super) fn components(
        &mut self,
        node: &Yaml,
        is_vector: bool,
        key: &'static str,
        allowed: Allowed,
    ) -> Vec<Expr> {
        if is_vector { self.vector_at(node, key, allowed).into() } else { vec![self.expr(node, key, allowed)] }
    }

    /// The same, where either will do.
    pub(super) fn number_or_vector(&mut self, node: &Yaml, key: &'static str, allowed: Allowed) -> Vec<Expr> {
        if let Value::List(_) = node.value {
            return self.vector_at(node, key, allowed).into();
        }
        let parsed = self.parser(node, "a number or a vector").and_then(Parser::number_or_vector);
        parsed.iter().flatten().for_each(|expr| self.require(expr, key, allowed));
        parsed.unwrap_or_else(|| vec![Expr::number(0.0)])
    }

    /// A vector that is not zero.
    pub(super) fn direction(&mut self, node: &Yaml, key: &'static str, allowed: Allowed) -> Vector {
        let errors = self.report.errors();
        let axis = self.vector_at(node, key, allowed);
        if errors == self.report.errors() && axis.iter().all(|component| component.as_number() == Some(0.0)) {
            self.report.error(node.span, "the axis has no direction", "give a vector that is not zero");
        }
        axis
    }

    pub(super) fn unit(&mut self, node: Option<&Yaml>) -> Option<Unit> {
        let node = node?;
        Unit::parse(self.word(node, "a unit")?).map_err(|error| self.report.add(node.span, error)).ok()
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
                self.report.error(
                    node.span,
                    "a start cannot depend on a coordinate",
                    "give the rotation as angles, such as `{x: 30 deg}`",
                );
            }
            return Turn::Orientation(id);
        }
        let angle = allowed.of(Dimension::NONE);
        if !matches!(node.value, Value::Map(_)) {
            return Turn::Axis(Axis::Z, self.expr(node, key, angle));
        }
        let fields = self.fields(node, node.span, grammar::TURN);
        match fields.form() {
            "x" => Turn::Axis(Axis::X, self.expr_or(fields, "x", 0.0, angle)),
            "y" => Turn::Axis(Axis::Y, self.expr_or(fields, "y", 0.0, angle)),
            "z" => Turn::Axis(Axis::Z, self.expr_or(fields, "z", 0.0, angle)),
            _ => {
                let axis = fields.get("axis").map_or_else(zeros, |node| self.direction(node, "axis", allowed));
                Turn::Direction { axis, angle: self.expr_or(fields, "angle", 0.0, angle) }
            }
        }
    }

    pub(super) fn known_frame(&mut self, node: &Yaml) -> Option<Id<Frame>> {
        let name = self.word(node, "the name of a frame")?;
        self.model.names.frame(name, node.span, &mut self.report)
    }

    /// The frame that `key` names; by default the world.
    pub(super) fn frame(&mut self, fields: Fields, key: &str) -> Id<Frame> {
        fields.get(key).and_then(|node| self.known_frame(node)).unwrap_or(Frame::WORLD)
    }

    /// `least` to `most` frames, all different. `tip*` stands for all whose names begin so.
    pub(super) fn frames(&mut self, fields: Fields, key: &str, least: usize, most: usize) -> Vec<Id<Frame>> {
        let Some(node) = fields.get(key) else { return Vec::new() };
        let stem = |item: &Yaml| item.text().and_then(|name| name.strip_suffix('*')).map(str::to_owned);
        let has_pattern = node.items().iter().any(|item| stem(item).is_some());
        let items = if least == 1 || has_pattern { self.one_or_more(node, ANY) } else { self.list(node, least, most) };
        let (errors, mut seen, mut frames) = (self.report.errors(), std::collections::HashSet::new(), Vec::new());
        for item in items {
            let named = match stem(item) {
                Some(stem) => self.frames_beginning(&stem, item.span),
                None => Vec::from_iter(self.known_frame(item)),
            };
            if !named.iter().all(|&frame| seen.insert(frame)) {
                self.report.error(item.span, format!("`{key}` names this frame twice"), "name different frames");
            } else {
                frames.extend(named);
            }
        }
        if has_pattern
            && errors == self.report.errors()
            && !frames.is_empty()
            && !(least..=most).contains(&frames.len())
        {
            let cause = format!("`{key}` needs {least} frames, but this stands for {}", frames.len());
            self.report.error(node.span, cause, "name the frames one by one");
        }
        frames
    }

    /// In the order of their entries.
    fn frames_beginning(&mut self, stem: &str, span: Span) -> Vec<Id<Frame>> {
        let (names, budget) = (&self.model.names, &mut self.data.shared.budget);
        if budget.is_spent() {
            return Vec::new();
        }
        let named = names.frames.range(stem.to_owned()..).take_while(|(name, _)| name.starts_with(stem));
        let is_users = |&id: &Id<Frame>| id != Frame::WORLD && self.model.frames[id].kind != FrameKind::Hidden;
        let mut frames: Vec<Id<Frame>> = named.map(|(_, &id)| id).filter(is_users).collect();
        frames.sort_by_key(|id| id.index());
        if let Err(refusal) = budget.spend(frames.len(), 0) {
            self.report.add(span, refusal);
        } else if frames.is_empty() && !names.faulty.iter().any(|it| it.starts_with(stem) || stem.starts_with(it)) {
            let cause = format!("no frame has a name that begins with {}", quoted(stem));
            self.report.error(span, cause, "check the spelling, and the range of any repetition");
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
            _ if self.model.names.is_within_faulty(name) => {}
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
