//! The numbers that the ranges of repetitions need, before the model that they shape can be read.
//!
//! These are a first reckoning, from one file's own entries. The finished model has the last word: see `read::model`.

use std::collections::BTreeMap;

use crate::{
    Entry, Expr, Id, Model, Op, Parameter, Settings, Span,
    syntax::{Local, Parser, Symbol},
    text::{Report, Source},
    yaml::{Value, Yaml},
};

/// Numbers from outside, for parameters and definitions. Those of parts have their dotted names.
pub(crate) type Given = BTreeMap<String, f64>;

#[derive(Default)]
pub(crate) struct Constants {
    /// Its parameters are the file's parameters and definitions.
    model: Model,
    /// The names that have shaped the model, with their values and where they did.
    pub(crate) used: BTreeMap<String, (f64, Span)>,
}

impl Constants {
    pub(crate) fn new(root: &Yaml, given: &Given, source: &Source) -> Self {
        let pairs = || ["parameters", "definitions"].into_iter().filter_map(|key| root.get(key)).flat_map(Yaml::pairs);
        let mut constants = Self::default();
        let symbols =
            pairs().enumerate().map(|(index, pair)| (pair.key.to_string(), Symbol::Parameter(Id::new(index))));
        constants.model.names.values = symbols.collect();
        // Faults are reported when the entries are read in earnest.
        let unheard = &mut Report::new(source);
        for pair in pairs() {
            let given = given.get(&*pair.key).map(|&value| Expr::number(value));
            let guess = given.is_none() && matches!(pair.value.value, Value::Map(_));
            let value = given.or_else(|| constants.parse(&pair.value, unheard)).unwrap_or(Expr::number(f64::NAN));
            let item = Parameter { value, guess, built_in: None, dimension: None };
            constants.model.parameters.0.push(Entry { name: pair.key.to_string(), span: pair.span, item });
        }
        constants
    }

    fn parse(&self, node: &Yaml, report: &mut Report) -> Option<Expr> {
        Parser::new(node.span, Some(node.text()?), &self.model.names, report).expression()
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.model.names.values.contains_key(name)
    }

    /// The value of a node, if it is a plain constant.
    pub(crate) fn peek(&self, node: &Yaml, source: &Source) -> Option<f64> {
        let unheard = &mut Report::new(source);
        let expr = self.parse(node, unheard).filter(|_| unheard.errors() == 0)?;
        Some(Settings::default().numbers(&self.model, &[&expr]).ok()?[0]).filter(|value| value.is_finite())
    }

    /// The value of a text that shapes the model. If there is none, the report says why.
    pub(crate) fn value(
        &mut self,
        text: &str,
        span: Span,
        indices: &[(String, f64)],
        report: &mut Report,
    ) -> Option<f64> {
        let errors = report.errors();
        let parser = Parser::new(span, Some(text), &self.model.names, report).with(Local::Variables(indices));
        let mut expr = parser.expression().filter(|_| errors == report.errors())?;
        let mut evaluate = |expr: &Expr| {
            let values = Settings::default().numbers(&self.model, &[expr]);
            values.map(|values| values[0]).map_err(|(_, error)| report.add(span, error)).ok()
        };
        for node in &mut expr.nodes {
            let Op::Parameter(id) = node.op else { continue };
            let name = &self.model.parameters[id].name;
            if !self.used.contains_key(name) {
                self.used.insert(name.clone(), (evaluate(&Expr::leaf(node.op, span))?, span));
            }
            node.op = Op::Number(self.used[name].0);
        }
        let value = evaluate(&expr)?;
        if !value.is_finite() {
            report.error(span, "this is not a finite number", "write it with numbers, indices and parameters");
        }
        value.is_finite().then_some(value)
    }
}
