//! `points`: vector parameters from the rows of a CSV file.

use dalembert_diagnostic::Diagnostic;

use super::{Reader, declare::name_fault};
use crate::{
    Csv, Dimension, Expr, Op, Span, Vector, grammar, limits,
    text::quoted,
    units::Unit,
    yaml::{Pair, Yaml},
};

const COLUMNS: [&str; 4] = ["name", "x", "y", "z"];

pub(super) struct Point {
    pub(super) name: String,
    /// Of the file's name in the model.
    pub(super) span: Span,
    pub(super) value: Vector,
}

impl Reader<'_> {
    /// `None` after an error.
    pub(super) fn points(&mut self, pair: &Pair) -> Option<Vec<Point>> {
        let fields = self.fields(&pair.value, pair.span, grammar::POINTS);
        let unit = self.unit(fields.get("unit"));
        if let Some((node, unit)) = fields.get("unit").zip(unit).filter(|it| it.1.dimension != Dimension::LENGTH) {
            let cause = format!("`unit` needs {}, but is given {}", Dimension::LENGTH, unit.dimension);
            self.report.error(node.span, cause, "write the unit of the file's numbers, such as `mm`");
        }
        let (path, span) = self.file(fields)?;
        let bytes = self.bytes(&path, span, limits::FILE_BYTES)?;
        let read = Csv::parse(&bytes, &path.display().to_string(), &COLUMNS).and_then(|csv| {
            self.data.shared.budget.spend(limits::NODES_OF_A_POINT * csv.row_count(), 0)?;
            unanswered(&csv, &[fields.get("unit")]).for_each(|warning| self.report.add(span, warning));
            rows(&csv, unit, span)
        });
        read.map_err(|error| self.report.add(span, error)).ok()
    }
}

/// A file's warnings, but for that of a row of units which the model has given too.
pub(super) fn unanswered(csv: &Csv, units: &[Option<&Yaml>]) -> impl Iterator<Item = Diagnostic> + use<> {
    let given: Vec<&str> = units.iter().flatten().filter_map(|node| node.text()).collect();
    let is_answered = |warning: &&Diagnostic| {
        let cells =
            warning.place.iter().flat_map(|place| place.text.split([',', ';', '\t', ' ', '"', '(', ')', '[', ']']));
        let mut written = cells.filter(|cell| Unit::parse(cell).is_ok()).peekable();
        written.peek().is_some() && written.all(|unit| given.contains(&unit))
    };
    Vec::from_iter(csv.warnings().iter().filter(|warning| !is_answered(warning)).cloned()).into_iter()
}

fn rows(csv: &Csv, unit: Option<Unit>, span: Span) -> Result<Vec<Point>, Diagnostic> {
    let is_plane = csv.names().len() == 3;
    let z = if is_plane { vec![Some(0.0); csv.row_count()] } else { csv.column("z")? };
    let (names, columns) = (csv.texts("name")?, [csv.column("x")?, csv.column("y")?, z]);
    let mut seen = std::collections::HashSet::new();
    let point = |(row, name): (usize, String)| {
        let here = |error: Diagnostic| Err(error.at(&csv.place(row)));
        if let Some(error) = name_fault(&name) {
            return here(error);
        }
        if !seen.insert(name.clone()) {
            return here(Diagnostic::error(format!("the point {} is repeated", quoted(&name))).remedy("remove one"));
        }
        let [Some(x), Some(y), Some(z)] = columns.each_ref().map(|column| column[row]) else {
            let error = Diagnostic::error(format!("a cell of the point {} is empty", quoted(&name)));
            return here(error.remedy("write 0 where zero is meant"));
        };
        let op = |number| unit.map_or(Op::Number(number), |unit| Op::Quantity(unit.times(number), unit.dimension));
        let [x, y, z] = [x, y, z].map(|number| Expr::leaf(op(number), span));
        Ok(Point { name, span, value: [x, y, if is_plane { Expr::number(0.0) } else { z }] })
    };
    names.into_iter().enumerate().map(point).collect()
}
