//! What may use channels (conditions, events, definitions, outputs, targets and plots), and the simulation's settings.

use std::collections::HashSet;

use super::{Reader, declare::Sections, fields::Fields};
use crate::{
    Channel, Column, Definition, Dimension, Display, Entry, Expr, Method, Model, Op, Plot, Simulation, Start, Uses,
    dependence::Allowed,
    grammar::{self, ANY},
    syntax::{Local, Pairs, Symbol, continues_name, is_path},
    text::quoted,
    yaml::{Pair, Value, Yaml},
};

/// The stems of the pictures that every run draws.
const STANDARD_PICTURES: [&str; 5] = ["positions", "velocities", "energy", "frames", "paths"];

impl Reader<'_> {
    /// `grafted` is what remains of the parts.
    pub(super) fn results(&mut self, top: Fields, sections: &Sections, grafted: Model) {
        self.enter_channels();
        self.contact_conditions(&sections.contacts);
        let events = self.section(&sections.events, Self::event);
        self.model.events.0.splice(..0, events.0);
        for pair in &sections.definitions {
            let values = self.components(&pair.value, sections.is_vector(pair), "definitions", Allowed::RESULT);
            for (name, value) in sections.numbers(&[pair]).into_iter().zip(values) {
                let item = Definition { value, uses: Uses::NOTHING, display: None };
                self.model.definitions.push(Entry { name, span: pair.span, item });
            }
        }
        for output in self.section(&sections.outputs, Self::output).0 {
            let id = self.model.definitions.push(output);
            self.model.outputs.push(id);
        }
        for node in top.all("targets").flat_map(Yaml::items) {
            let target = self.equation(node, "targets", Allowed::RESULT);
            self.model.targets.push(target);
        }
        self.model.append(grafted);

        if let Some(pair) = top.pair("simulation") {
            self.model.simulation = self.simulation(pair);
        }
        if let Some(pair) = top.pair("view") {
            self.model.view = self.view(pair);
        }
        let plots: Vec<&Pair> = self.named(top.get("plots")).iter().collect();
        let mut taken = HashSet::new();
        plots.iter().for_each(|pair| self.check_picture_name(pair, &mut taken));
        self.model.plots = self.section(&plots, Self::plot);
    }

    fn output(&mut self, pair: &Pair) -> Definition {
        if !matches!(pair.value.value, Value::Map(_)) {
            let value = self.expr(&pair.value, "outputs", Allowed::RESULT);
            return Definition { value, uses: Uses::NOTHING, display: None };
        }
        let fields = self.fields(&pair.value, pair.span, grammar::OUTPUT);
        let unit = self.unit(fields.get("unit"));
        let allowed = unit.map_or(Allowed::RESULT, |unit| Allowed::RESULT.of(unit.dimension));
        let spelling = fields.get("unit").and_then(Yaml::text);
        let display = Display {
            unit: spelling.zip(unit).map(|(spelling, unit)| (spelling.to_owned(), unit.times(1.0))),
            label: fields.get("label").and_then(|node| self.word(node, "text")).map(str::to_owned),
        };
        Definition { value: self.expr_or(fields, "value", 0.0, allowed), uses: Uses::NOTHING, display: Some(display) }
    }

    fn enter_channels(&mut self) {
        for (element, member, channel) in self.model.channels() {
            let names = &self.model.names;
            if names.parts.contains(&element) && names.values.contains_key(&format!("{element}.{member}")) {
                let cause = format!("the part and the element called `{element}` both have `.{member}`");
                let world = names.frames[&format!("{element}.world")];
                self.report.error(self.model.frames[world].span, cause, "rename one of them");
            }
            self.model.names.elements.entry(element).or_default().insert(member, channel);
        }
        let pairs =
            self.model.contacts.iter().filter_map(|(id, it)| Some((it.name.clone(), Pairs::new(&self.model, id)?)));
        self.model.names.pairs = pairs.collect();
        self.model.names.has_all_channels = true;
    }

    fn simulation(&mut self, pair: &Pair) -> Simulation {
        let fields = self.fields(&pair.value, pair.span, grammar::SIMULATION);
        let time = Allowed::PARAMETERS.of(Dimension::TIME);
        let duration = self.optional(fields, "duration", time);
        let own = duration.clone().unwrap_or_else(|| Expr::number(10.0));
        // The default, written out, must follow `--duration` as the default does.
        let is_default = |node: &&Yaml| node.text().is_some_and(|text| text.replace(' ', "") == "duration/1000");
        let sample =
            fields.get("sample").filter(|node| !is_default(node) || self.model.names.values.contains_key("duration"));
        let method = [Method::Auto, Method::Explicit, Method::Implicit, Method::Stepping]
            [self.choice(fields.get("method"), grammar::METHODS).unwrap_or(0)];
        if let Some(step) = fields.pair("step").filter(|_| method != Method::Stepping) {
            let remedy = "add `method: stepping`; the other methods choose their own steps, up to `max_step`";
            self.report.error(step.span, "`step` is only for the method `stepping`", remedy);
        }
        Simulation {
            duration,
            step: fields.get("step").map(|node| self.expr_with(node, "step", time, Local::Duration(&own))),
            sample: sample.map(|node| self.expr_with(node, "sample", time, Local::Duration(&own))),
            max_step: fields.get("max_step").map(|node| self.expr_with(node, "max_step", time, Local::Duration(&own))),
            tolerance: self.optional(fields, "tolerance", Allowed::PARAMETERS.of(Dimension::NONE)),
            method,
            start: [Start::Given, Start::Project, Start::Equilibrium]
                [self.choice(fields.get("start"), grammar::STARTS).unwrap_or(0)],
        }
    }

    /// Names are compared in lower case, as Windows and macOS compare files.
    fn check_picture_name(&mut self, pair: &Pair, taken: &mut HashSet<String>) {
        let (name, shown) = (pair.key.to_lowercase(), quoted(&pair.key));
        let stem = name.split('.').next().unwrap_or_default().trim_end();
        let is_device = matches!(stem.trim_end_matches(|c: char| c.is_ascii_digit()), "com" | "lpt") && stem.len() == 4
            || matches!(stem, "con" | "prn" | "aux" | "nul");
        let is_plain = name.starts_with(continues_name) && name.chars().all(|c| continues_name(c) || " -.".contains(c));
        if !is_plain || is_device || pair.key.len() > 200 {
            let remedy = "use a short name of letters, digits, `_`, `-`, `.` and spaces, and not one that Windows \
                 reserves, such as `con` or `aux`";
            self.report.error(
                pair.span,
                format!("{shown} cannot name a plot, which is a file in the output folder"),
                remedy,
            );
        } else if STANDARD_PICTURES.contains(&name.as_str()) {
            self.report.error(
                pair.span,
                format!("every run draws its own `{name}.png`"),
                format!("rename this plot, say to `my_{name}`"),
            );
        } else if !taken.insert(name) {
            self.report.error(
                pair.span,
                format!("{shown} differs from another plot's name only in letter case"),
                "rename one: many file systems would treat the two as one file",
            );
        }
    }

    fn plot(&mut self, pair: &Pair) -> Plot {
        let (x, y, at, title) = if matches!(pair.value.value, Value::Map(_)) {
            let fields = self.fields(&pair.value, pair.span, grammar::PLOT);
            (fields.get("x"), fields.get("y"), fields.get("at"), fields.get("title"))
        } else {
            (None, Some(&pair.value), None, None)
        };
        Plot {
            x: x.map_or(Column { name: "t".to_owned(), extra: None }, |node| self.column(node)),
            y: y.map_or(&[][..], |node| self.one_or_more(node, ANY)).iter().map(|node| self.column(node)).collect(),
            at: at.and_then(|node| self.plotted_at(node)),
            title: title.and_then(|node| self.word(node, "text")).map(str::to_owned),
        }
    }

    fn column(&mut self, node: &Yaml) -> Column {
        let errors = self.report.errors();
        let expr = self.expr(node, "plots", Allowed::RESULT);
        let name: String = node.text().unwrap_or_default().split_whitespace().collect();
        let (mut path, mut order) = (&name[..], 0);
        while let Some(inner) = path.strip_prefix("der(").and_then(|inner| inner.strip_suffix(')')) {
            (path, order) = (inner, order + 1);
        }
        let leaf = expr.nodes[0].op;
        let is_distance =
            matches!(leaf, Op::Distance(..)) && expr.nodes.len() == 1 + order && path.starts_with("distance");
        let is_momentum =
            matches!(leaf, Op::Momentum(_)) && expr.nodes.len() == 1 + order && path.starts_with("momentum");
        let is_quantity = is_path(path) && !["pi", "deg"].contains(&path) || is_distance || is_momentum;
        if !is_quantity && errors == self.report.errors() {
            self.report.error(
                node.span,
                format!("{} is not a column", quoted(&name)),
                "name the expression in `outputs`, and plot that name",
            );
        }
        let is_standard = match (leaf, expr.nodes.len() - 1) {
            (Op::Coordinate(_), 0 | 1)
            | (Op::Time | Op::Quaternion(..) | Op::OrientationRate(..) | Op::State(_), 0) => true,
            (Op::Channel(channel), 0) => !matches!(channel, Channel::Contact(..)),
            (Op::Parameter(id), 0) => self.model.parameters[id].guess,
            (Op::Definition(_), 0) => matches!(self.model.names.values.get(&name), Some(Symbol::Output(_))),
            _ => false,
        };
        Column { name, extra: (!is_standard).then_some(expr) }
    }
}
