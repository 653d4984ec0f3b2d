//! The user's events.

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
            _ => {
                let direction = self.choice(fields.get("direction"), grammar::DIRECTIONS).unwrap_or(2);
                let direction = [Direction::Rising, Direction::Falling, Direction::Either][direction];
                Trigger::When(self.expr_or(fields, "when", 0.0, Allowed::SIGNAL), direction)
            }
        };
        let conditions = fields.get("if").map_or(&[][..], |node| self.one_or_more(node, ANY));
        Event {
            trigger,
            conditions: conditions.iter().flat_map(|node| self.condition(node)).collect(),
            set: self.resets(fields.get("set")),
            stop: self.flag(fields.get("stop")),
        }
    }

    fn condition(&mut self, node: &Yaml) -> Vec<Comparison> {
        let comparisons = self.parser(node, "a comparison").and_then(Parser::condition).unwrap_or_default();
        comparisons.iter().for_each(|comparison| self.require(&comparison.margin, "if", Allowed::SIGNAL));
        comparisons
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
            let (shown, value) = (quoted(&pair.key), self.expr(&pair.value, "set", Allowed::SIGNAL));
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
