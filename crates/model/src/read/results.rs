//! What may use channels (definitions, outputs, targets and plots), and the simulation's settings.

use std::collections::HashSet;

use super::{Reader, declare::Sections, fields::Fields};
use crate::{
    Channel, Column, ContactGeometry, Definition, Expr, Id, Method, Node, Op, Plot, Simulation, Start, Uses,
    dependence::Allowed,
    grammar::{self, ANY},
    syntax::{Local, Symbol, continues_name},
    text::quoted,
    yaml::{Pair, Value, Yaml},
};

/// The stems of the pictures that every run draws.
const STANDARD_PICTURES: [&str; 5] = ["positions", "velocities", "energy", "frames", "paths"];

impl Reader<'_> {
    pub(super) fn results(&mut self, top: Fields, sections: &Sections) {
        self.enter_channels();

        let named = [&sections.definitions[..], &sections.outputs].concat();
        self.model.definitions = self.section(&named, |reader, pair| Definition {
            value: reader.expr(&pair.value, "outputs", Allowed::RESULT),
            uses: Uses::NOTHING,
            display: None,
        });
        self.model.outputs = (sections.definitions.len()..named.len()).map(Id::new).collect();

        for node in top.get("targets").filter(|node| !node.is_null()).map_or(&[][..], |node| match &node.value {
            Value::List(items) => items,
            _ => std::slice::from_ref(node),
        }) {
            let target = self.equation(node, "targets", Allowed::RESULT);
            self.model.targets.push(target);
        }
        if let Some(pair) = top.pair("simulation") {
            self.model.simulation = self.simulation(pair);
        }
        let plots: Vec<&Pair> = self.named(top.get("plots")).iter().collect();
        let mut taken = HashSet::new();
        plots.iter().for_each(|pair| self.check_picture_name(pair, &mut taken));
        self.model.plots = self.section(&plots, Self::plot);
    }

    fn enter_channels(&mut self) {
        for (element, member, channel) in self.model.channels() {
            let channels = self.model.names.elements.entry(element).or_default();
            // Two spheres may be named in either order.
            if let (Channel::Contact(id, ..), &[f, g, last]) = (channel, &member.split('.').collect::<Vec<_>>()[..])
                && matches!(self.model.contacts[id].geometry, ContactGeometry::Spheres { .. })
            {
                channels.insert(format!("{g}.{f}.{last}"), channel);
            }
            channels.insert(member, channel);
        }
        self.model.names.has_all_channels = true;
    }

    fn simulation(&mut self, pair: &Pair) -> Simulation {
        let fields = self.fields(&pair.value, pair.span, grammar::SIMULATION);
        let duration = self.optional(fields, "duration", Allowed::PARAMETERS);
        let own = duration.clone().unwrap_or_else(|| Expr::number(10.0));
        // The default, written out, must follow `--duration` as the default does.
        let is_default = |node: &&Yaml| node.text().is_some_and(|text| text.replace(' ', "") == "duration/1000");
        let sample =
            fields.get("sample").filter(|node| !is_default(node) || self.model.names.values.contains_key("duration"));
        Simulation {
            duration,
            sample: sample.map(|node| self.expr_with(node, "sample", Allowed::PARAMETERS, Local::Duration(&own))),
            max_step: fields
                .get("max_step")
                .map(|node| self.expr_with(node, "max_step", Allowed::PARAMETERS, Local::Duration(&own))),
            tolerance: self.optional(fields, "tolerance", Allowed::PARAMETERS),
            method: [Method::Auto, Method::Explicit, Method::Implicit]
                [self.choice(fields.get("method"), grammar::METHODS).unwrap_or(0)],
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
            let remedy =
                "use a short name of letters, digits, `_`, `-`, `.` and spaces, that is not a device's on Windows";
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
                "rename one: many disks would keep only one file",
            );
        }
    }

    fn plot(&mut self, pair: &Pair) -> Plot {
        let (x, y) = if matches!(pair.value.value, Value::Map(_)) {
            let fields = self.fields(&pair.value, pair.span, grammar::PLOT);
            (fields.get("x"), fields.get("y"))
        } else {
            (None, Some(&pair.value))
        };
        Plot {
            x: x.map_or(Column { name: "t".to_owned(), extra: None }, |node| self.column(node)),
            y: y.map_or(&[][..], |node| self.one_or_more(node, ANY)).iter().map(|node| self.column(node)).collect(),
        }
    }

    fn column(&mut self, node: &Yaml) -> Column {
        let errors = self.report.errors();
        let expr = self.expr(node, "plots", Allowed::RESULT);
        let name: String = node.text().unwrap_or_default().split_whitespace().collect();
        let (leaf, derivatives) = (expr.nodes[0].op, &expr.nodes[1..]);
        let is_quantity = derivatives.iter().all(|node| matches!(node, Node { op: Op::Der(_), .. }))
            && !matches!(leaf, Op::Number(_))
            && name.starts_with(continues_name)
            && !name.contains("((");
        if !is_quantity && errors == self.report.errors() {
            self.report.error(
                node.span,
                format!("{} is not a column", quoted(&name)),
                "name the expression in `outputs`, and plot that name",
            );
        }
        let is_standard = match (leaf, derivatives.len()) {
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
