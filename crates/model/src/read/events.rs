//! The user's events.

mod after;

use super::Reader;
use crate::{
    Comparison, Dimension, Direction, Event, Expr, Target, Trigger, Variable,
    dependence::Allowed,
    grammar::{self, ANY},
    syntax::Parser,
    text::quoted,
    yaml::{Pair, Yaml},
};

impl Reader<'_> {
    pub(super) fn event(&mut self, pair: &Pair) -> Event {
        let fields = self.fields(&pair.value, pair.span, grammar::EVENT);
        let trigger = match fields.form() {
            "every" => Trigger::Every(self.quantity(fields, "every", 1.0, Dimension::TIME)),
            "after" => self.after(fields.get("after")),
            _ => {
                let direction = self.choice(fields.get("direction"), grammar::DIRECTIONS).unwrap_or(2);
                let direction = [Direction::Rising, Direction::Falling, Direction::Either][direction];
                Trigger::When(self.expr_or(fields, "when", 0.0, Allowed::EVENT), direction)
            }
        };
        Event {
            trigger,
            conditions: self.conditions(fields.get("if"), Allowed::EVENT),
            set: self.resets(fields.get("set")),
            stop: self.flag(fields.get("stop")),
        }
    }

    /// Those of the key `if`.
    pub(super) fn conditions(&mut self, node: Option<&Yaml>, allowed: Allowed) -> Vec<Comparison> {
        let mut all: Vec<Comparison> = Vec::new();
        for node in node.map_or(&[][..], |node| self.one_or_more(node, ANY)) {
            all.extend(self.parser(node, "a comparison").and_then(Parser::condition).unwrap_or_default());
        }
        all.iter().for_each(|comparison| self.require(&comparison.margin, "if", allowed));
        all
    }

    fn resets(&mut self, node: Option<&Yaml>) -> Vec<(Variable, Expr)> {
        let mut seen = std::collections::HashSet::new();
        let mut resets = Vec::new();
        for pair in self.named(node) {
            if self.stray_key(pair) {
                continue;
            }
            let errors = self.report.errors();
            let key = Parser::new(pair.span, Some(&pair.key), &self.model.names, &mut self.report).expression();
            let Some(key) = key.filter(|_| errors == self.report.errors()) else { continue };
            let (shown, value) = (quoted(&pair.key), self.expr(&pair.value, "set", Allowed::EVENT));
            match Target::of(&key) {
                Some(Target::Variable(variable)) if seen.insert(variable) => resets.push((variable, value)),
                Some(Target::Variable(_)) => {
                    self.report.error(pair.span, format!("{shown} is set twice"), "remove one")
                }
                _ => {
                    let remedy = "set a scalar coordinate, a rate such as `der(x)` or `R.wx`, or a state";
                    self.report.error(pair.span, format!("an event cannot set {shown}"), remedy);
                }
            }
        }
        resets
    }
}
