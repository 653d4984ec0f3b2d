//! From a tree of YAML to a checked model: names first, then each section, then what needs the whole.

mod advice;
mod bodies;
mod cables;
mod data;
mod declare;
mod elements;
mod events;
mod fields;
mod files;
mod results;
mod shapes;
mod size;
mod structure;
mod values;

use std::path::Path;

use dalembert_diagnostic::Diagnostic;

pub use self::files::{load, parse, parse_with};
use self::{data::DataFiles, declare::Sections, files::Files};
use crate::{
    Entry, List, Model, Span,
    dependence::{self, Allowed, Check},
    grammar,
    text::{Report, Source},
    yaml::{self, Pair, Value, Yaml},
};

struct Reader<'a> {
    report: Report<'a>,
    /// What has been read so far.
    model: Model,
    checks: Vec<Check>,
    data: DataFiles<'a>,
}

fn model(source: Source, files: &dyn Files) -> Result<Model, Vec<Diagnostic>> {
    let mut reader = Reader {
        report: Report::new(&source),
        model: Model::default(),
        checks: Vec::new(),
        data: DataFiles::new(files),
    };
    if let Some(root) = yaml::parse(&mut reader.report) {
        reader.all(&root);
    }
    let Reader { report, model, .. } = reader;
    let warnings = report.finish()?;
    let name = Path::new(source.name()).file_stem().unwrap_or_default().to_string_lossy().into_owned();
    Ok(Model { name, warnings, source, ..model })
}

impl Reader<'_> {
    fn all(&mut self, root: &Yaml) {
        if !matches!(root.value, Value::Map(_) | Value::Empty) {
            return self.mismatch(
                root,
                "a model, which is a mapping of sections",
                "`coordinates: {x: 0}`, and go on from there",
            );
        }
        if let Err((span, refusal)) = size::check(root) {
            return self.report.add(span, refusal);
        }
        let top = self.fields(root, Span::START, grammar::MODEL);
        let sections = self.declare(top);
        if !self.open_tables(&sections.tables) {
            return;
        }

        let description = top.get("description").filter(|node| !node.is_null());
        self.model.description = description.and_then(|node| self.word(node, "text")).unwrap_or_default().to_owned();
        self.model.gravity = self.vector(top, "gravity", Allowed::TIMED);
        self.model.kinetic_energy = self.optional(top, "kinetic_energy", Allowed::MOTION);
        self.model.potential_energy = self.optional(top, "potential_energy", Allowed::SIGNAL);
        self.structure(&sections);
        self.elements(&sections);
        self.model.events = self.section(&sections.events, Self::event);
        self.results(top, &sections);

        dependence::analyse(&mut self.model, &self.checks, &mut self.report);
        if self.report.errors() == 0 {
            self.tabulate();
            self.advise();
        }
    }

    fn elements(&mut self, sections: &Sections) {
        self.model.loads = self.element_section(&sections.loads, Self::load);
        self.model.springs = self.element_section(&sections.springs, Self::spring);
        self.model.constraints = self.element_section(&sections.constraints, Self::constraint);
        self.model.contacts = self.element_section(&sections.contacts, Self::contact);
        self.model.frictions = self.element_section(&sections.frictions, Self::friction);
        self.model.cables = self.element_section(&sections.cables, Self::cable);
        self.model.bushings = self.element_section(&sections.bushings, Self::bushing);
        self.model.tables = self.section(&sections.tables, Self::table);
    }

    fn section<T>(&mut self, pairs: &[&Pair], mut read: impl FnMut(&mut Self, &Pair) -> T) -> List<T> {
        List(
            pairs
                .iter()
                .map(|pair| Entry { name: pair.key.to_string(), span: pair.span, item: read(self, pair) })
                .collect(),
        )
    }

    fn element_section<T>(&mut self, pairs: &[&Pair], read: fn(&mut Self, &Pair) -> T) -> List<T> {
        self.section(pairs, |reader, pair| {
            let errors = reader.report.errors();
            let element = read(reader, pair);
            if reader.report.errors() > errors {
                reader.model.names.faulty.insert(pair.key.to_string());
            }
            element
        })
    }
}
