//! `--set NAME=EXPRESSION`: values that replace a model's own.

mod evaluate;

use dalembert_diagnostic::Diagnostic;

use self::evaluate::{Evaluator, Fault};
use crate::{
    Expr, Id, Model, Node, Op, Parameter, Span, Table, Uses, Variable,
    syntax::Parser,
    text::{Report, Source, quoted, tidy},
    units::Inference,
};

/// What a setting replaces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    /// A parameter's value.
    Parameter(Id<Parameter>),
    /// A value at the start.
    Variable(Variable),
}

impl Target {
    pub(crate) fn of(expr: &Expr) -> Option<Self> {
        let variable = match expr.nodes[..] {
            [Node { op: Op::Parameter(id), .. }] => return Some(Self::Parameter(id)),
            [Node { op: Op::Coordinate(id), .. }] => Variable::Coordinate(id),
            [Node { op: Op::Coordinate(id), .. }, Node { op: Op::Der(_), .. }] => Variable::Rate(id),
            [Node { op: Op::OrientationRate(id, axis), .. }] => Variable::OrientationRate(id, axis),
            [Node { op: Op::State(id), .. }] => Variable::State(id),
            _ => return None,
        };
        Some(Self::Variable(variable))
    }
}

/// Replacements for some of one model's values. They may use its parameters, as the other replacements leave them; in
/// its own replacement, as in `k=2*k`, a parameter has the model's value. Of two for one target, the later holds.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    entries: Vec<Setting>,
}

#[derive(Clone, Debug)]
struct Setting {
    target: Target,
    value: Expr,
    /// As it was given, for messages.
    text: String,
}

type Points = Vec<[f64; 2]>;

impl Model {
    /// Reads settings of the form `NAME=EXPRESSION`.
    pub fn settings(&self, texts: &[impl AsRef<str>]) -> Result<Settings, Vec<Diagnostic>> {
        let (mut settings, mut errors) = (Settings::default(), Vec::new());
        for text in texts {
            match self.setting(text.as_ref()) {
                Ok(components) => components.into_iter().for_each(|setting| settings.insert(setting)),
                Err(error) => errors.push(error),
            }
        }
        if errors.is_empty() {
            settings.evaluated(self).map(|_| settings).map_err(|error| vec![error])
        } else {
            Err(errors)
        }
    }

    /// Checks that `name` could be set to `value`, in its dimension too.
    pub fn check_setting(&self, name: &str, value: &str) -> Result<(), Diagnostic> {
        self.setting(&format!("{name}={value}")).map(drop)
    }

    /// Whether a `NAME=EXPRESSION` can be read, and sets a value at the start.
    pub fn sets_a_start(&self, text: &str) -> bool {
        self.setting(text).is_ok_and(|all| all.iter().any(|it| matches!(it.target, Target::Variable(_))))
    }

    /// What a name such as `k`, `x`, `der(x)` or `R.wx` would set.
    pub fn target(&self, name: &str) -> Result<Target, Diagnostic> {
        let source = Source::new("argument", tidy(name));
        target(&self.parsed(&source, Span::new(0, source.text().len()), |it| it.expression())?, &source)
    }

    /// The name of a target, as a column has it: `k`, `x`, `der(x)`, `R.wx`.
    pub fn target_name(&self, target: Target) -> String {
        match target {
            Target::Parameter(id) => self.parameters[id].name.clone(),
            Target::Variable(Variable::Coordinate(id)) => self.coordinates[id].name.clone(),
            Target::Variable(Variable::Rate(id)) => format!("der({})", self.coordinates[id].name),
            Target::Variable(Variable::OrientationRate(id, axis)) => {
                format!("{}.{}", self.coordinates[id].name, ["wx", "wy", "wz"][axis as usize])
            }
            Target::Variable(Variable::State(id)) => self.states[id].name.clone(),
        }
    }

    /// Works out again the tables whose points use parameters. Tables are fixed when the equations are derived, so
    /// this comes before that.
    pub fn retabulate(&mut self, settings: &Settings) -> Result<(), Diagnostic> {
        for (id, points) in settings.tables(self).map_err(|fault| self.placed(fault))? {
            self.tables.0[id.index()].item.points = points;
        }
        Ok(())
    }

    /// Marks the parameters that the ranges of repetitions use, under those of the settings that can be read. Gives
    /// the names whose values are not the ones that the model was read with.
    pub(crate) fn build_in(&mut self, texts: &[&str]) -> Result<Vec<(String, f64)>, Diagnostic> {
        if self.ranges.is_empty() {
            return Ok(Vec::new());
        }
        let mut settings = Settings::default();
        texts.iter().filter_map(|text| self.setting(text).ok()).flatten().for_each(|it| settings.insert(it));
        let (mut evaluator, mut corrections) = (settings.evaluator(self), Vec::new());
        for (expr, used) in &self.ranges {
            let name = match expr.nodes[0].op {
                Op::Parameter(id) => &self.parameters[id].name,
                Op::Definition(id) => &self.definitions[id].name,
                _ => continue,
            };
            let value = evaluator.value(expr).map_err(|fault| self.placed(fault))?;
            corrections.extend((value != *used).then(|| (name.clone(), value)));
        }
        for (id, value) in evaluator.parameters() {
            self.parameters.0[id.index()].item.built_in = Some(value);
        }
        Ok(corrections)
    }

    fn placed(&self, (span, error): Fault) -> Diagnostic {
        error.at(&self.place(span))
    }

    /// One for each number that the text sets.
    fn setting(&self, text: &str) -> Result<Vec<Setting>, Diagnostic> {
        let source = Source::new("--set", tidy(text));
        let Some(equals) = source.text().find('=') else {
            return Err(Diagnostic::error(format!("the setting {} has no `=`", quoted(text)))
                .remedy("write NAME=EXPRESSION, as in `--set k=2*m`"));
        };
        let (name, value) = (Span::new(0, equals), Span::new(equals + 1, source.text().len()));
        let names = self.parsed(&source, name, |it| it.number_or_vector())?;
        let values = match names.len() {
            1 => vec![self.parsed(&source, value, |it| it.expression())?],
            _ => self.parsed(&source, value, |it| it.vector())?.into(),
        };
        let has_unit = |node: &Node| matches!(node.op, Op::Quantity(..) | Op::Parameter(_) | Op::Definition(_));
        if values.iter().any(|value| value.nodes.iter().any(has_unit)) {
            let mut report = Report::new(&source);
            let dimensions = Inference::new(self, &mut report);
            for (name, value) in names.iter().zip(&values) {
                let needed = dimensions.of(name, &mut report);
                dimensions.require(value, needed, source.slice(name.span).trim(), &mut report);
            }
            report.finish().map_err(|mut errors| errors.remove(0))?;
        }
        let setting = |(name, value)| {
            Ok(Setting { target: target(name, &source)?, value: self.constant(value, &source)?, text: text.to_owned() })
        };
        names.iter().zip(values).map(setting).collect()
    }

    fn parsed<T>(&self, source: &Source, span: Span, read: fn(Parser) -> Option<T>) -> Result<T, Diagnostic> {
        let mut report = Report::new(source);
        let parsed = read(Parser::new(span, None, &self.names, &mut report));
        report.finish().map_err(|mut errors| errors.remove(0))?;
        Ok(parsed.expect("a failed parse is reported"))
    }

    /// The expression, if it is made of parameters.
    fn constant(&self, expr: Expr, source: &Source) -> Result<Expr, Diagnostic> {
        let varies = |node: &&Node| match node.op {
            Op::Number(_) | Op::Quantity(..) | Op::Parameter(_) | Op::Table(..) => false,
            Op::Der(_) | Op::Unary(..) | Op::Binary(..) => false,
            Op::Definition(id) => self.definitions[id].uses.without(Uses::PARAMETERS) != Uses::NOTHING,
            _ => true,
        };
        match expr.nodes.iter().find(varies) {
            Some(node) => {
                let error = Diagnostic::error(format!("{} is not a parameter", quoted(source.slice(node.span))));
                Err(error.at(&source.place(node.span)).remedy("use numbers and parameters only"))
            }
            None => Ok(expr),
        }
    }
}

impl Settings {
    /// These settings and one more, as a sweep or a fit makes for each run.
    #[must_use]
    pub fn with(&self, target: Target, value: f64) -> Self {
        let mut settings = self.clone();
        settings.insert(Setting { target, value: Expr::number(value), text: value.to_string() });
        settings
    }

    /// The number for each target that is set. Parameters that are defined from those are not listed.
    pub fn values(&self, model: &Model) -> Result<Vec<(Target, f64)>, Diagnostic> {
        for (id, points) in self.tables(model).map_err(|fault| model.placed(fault))? {
            let table = &model.tables[id];
            if !table.is_free && points != table.points {
                let error = Diagnostic::error(format!(
                    "a setting moves the points of `{}`, which were fixed when the equations were derived",
                    table.name
                ));
                return Err(model.placed((
                    table.span,
                    error.remedy("give the model this value before it is derived, or scale the table where it is used: `h * road(x / w)`"),
                )));
            }
        }
        self.evaluated(model)
    }

    /// The number that an expression of parameters, such as `2*pi/omega`, has under these settings.
    pub fn evaluate(&self, model: &Model, text: &str) -> Result<f64, Diagnostic> {
        let source = Source::new("argument", tidy(text));
        let expr = model.parsed(&source, Span::new(0, source.text().len()), |it| it.expression())?;
        let expr = model.constant(expr, &source)?;
        finite(self.evaluator(model).value(&expr).map_err(|fault| model.placed(fault))?, text)
    }

    /// The values of expressions of parameters.
    pub(crate) fn numbers(&self, model: &Model, exprs: &[&Expr]) -> Result<Vec<f64>, Fault> {
        let mut evaluator = self.evaluator(model);
        exprs.iter().map(|expr| evaluator.value(expr)).collect()
    }

    /// The points of each table that is written as formulas.
    pub(crate) fn tables(&self, model: &Model) -> Result<Vec<(Id<Table>, Points)>, Fault> {
        let mut evaluator = self.evaluator(model);
        let written = model.tables.iter().filter(|(_, table)| !table.formulas.is_empty());
        written.map(|(id, _)| Ok((id, evaluator.points(id)?))).collect()
    }

    fn insert(&mut self, setting: Setting) {
        self.entries.retain(|earlier| earlier.target != setting.target);
        self.entries.push(setting);
    }

    fn evaluator<'m>(&'m self, model: &'m Model) -> Evaluator<'m> {
        let overrides = self.entries.iter().filter_map(|setting| match setting.target {
            Target::Parameter(id) => Some((id, &setting.value)),
            Target::Variable(_) => None,
        });
        Evaluator::new(model, overrides.collect())
    }

    fn evaluated(&self, model: &Model) -> Result<Vec<(Target, f64)>, Diagnostic> {
        let mut evaluator = self.evaluator(model);
        let evaluate = |setting: &Setting| {
            let value = match setting.target {
                Target::Parameter(id) => evaluator.parameter(id),
                Target::Variable(_) => evaluator.value(&setting.value),
            };
            Ok((setting.target, finite(value.map_err(|fault| model.placed(fault))?, &setting.text)?))
        };
        self.entries.iter().map(evaluate).collect()
    }
}

fn target(name: &Expr, source: &Source) -> Result<Target, Diagnostic> {
    Target::of(name).ok_or_else(|| {
        let remedy = "name a parameter, a scalar coordinate, a rate such as `der(x)` or `R.wx`, or a state; to vary an orientation, write it with parameters";
        Diagnostic::error(format!("{} cannot be set", quoted(source.slice(name.span))))
            .at(&source.place(name.span))
            .remedy(remedy)
    })
}

fn finite(value: f64, text: &str) -> Result<f64, Diagnostic> {
    if value.is_finite() {
        return Ok(value);
    }
    Err(Diagnostic::error(format!("{} is not a finite number", quoted(text)))
        .remedy("look for a division by zero, or a function outside its domain"))
}
