//! Bushing property files in the TeimOrbit format.

mod units;

use std::{collections::HashMap, path::Path};

use dalembert_diagnostic::Diagnostic;

use self::units::QUANTITIES;
use super::number::{self, Written};
use crate::{
    BushingProperties, Span,
    text::{self, Report, Source, quoted},
};

const AXES: [&str; 6] = ["FX", "FY", "FZ", "TX", "TY", "TZ"];

/// No more of a row is looked at: two columns of a curve are used, and four units.
const MOST_COLUMNS: usize = 100;

/// Reads a `.bus` file into SI units, with its warnings. `path` is for messages.
pub fn parse_bushing(bytes: &[u8], path: &Path) -> Result<(BushingProperties, Vec<Diagnostic>), Vec<Diagnostic>> {
    let name = path.display().to_string();
    let source = Source::new(&name, text::decode(&name, bytes).map_err(|error| vec![error])?);
    let mut reader = Reader {
        report: Report::new(&source),
        found: Found::default(),
        seen: HashMap::new(),
        block: Block::Skipped,
        in_units: false,
    };
    for line in source.text().lines().map(without_comment).filter(|line| !line.is_empty()) {
        if reader.report.is_full() {
            break;
        }
        reader.line(line);
    }
    let properties = reader.finish(path);
    reader.report.finish().map(|warnings| (properties, warnings))
}

fn without_comment(line: &str) -> &str {
    let mut quote = None;
    let ends = |c: char| {
        match quote {
            Some(open) if open == c => quote = None,
            None if matches!(c, '\'' | '"') => quote = Some(c),
            _ => {}
        }
        quote.is_none() && matches!(c, '$' | '!' | '#')
    };
    line[..line.find(ends).unwrap_or(line.len())].trim_matches([' ', '\t', ',', ';'])
}

/// Case and punctuation do not count in the names of blocks and keys.
fn plain(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_uppercase).collect()
}

fn unquoted(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || "'\"‘’“”,;".contains(c))
}

enum Block<'a> {
    Skipped,
    /// With the names of the latest `{…}`, which the next row gives the units of.
    Units(Vec<&'a str>),
    Damping,
    Curve(usize),
}

/// What the file says, in its own units.
#[derive(Default)]
struct Found {
    /// `Some(NaN)` after an error.
    units: [Option<f64>; 4],
    damping: [Option<f64>; 6],
    curves: [Curve; 6],
}

#[derive(Default)]
struct Curve {
    heading: Option<Span>,
    points: Vec<[f64; 2]>,
    columns: usize,
}

struct Reader<'a> {
    report: Report<'a>,
    found: Found,
    /// The blocks and keys that mean something here.
    seen: HashMap<String, Span>,
    block: Block<'a>,
    in_units: bool,
}

impl<'a> Reader<'a> {
    fn error(&mut self, part: &str, cause: impl Into<String>, remedy: impl Into<String>) {
        self.report.error(self.report.source.span_of(part), cause, remedy);
    }

    fn is_first(&mut self, name: String, part: &str) -> bool {
        let Some(first) = self.seen.insert(name, self.report.source.span_of(part)) else { return true };
        let line = self.report.source.place(first).line;
        self.error(part, format!("{} is repeated", quoted(part)), format!("the first is on line {line}; remove one"));
        false
    }

    fn line(&mut self, line: &'a str) {
        if line.starts_with('[') {
            return self.heading(line);
        }
        if line.starts_with('(') && line.ends_with(')') && line.contains(char::is_alphabetic) {
            self.block = if self.in_units && plain(line) == "BASE" { Block::Units(Vec::new()) } else { Block::Skipped };
            return;
        }
        let assignment = line.split_once(['=', ':']).map(|(key, value)| (key.trim(), value.trim()));
        let words = |text: &'a str| {
            text.split([' ', '\t', ',', ';', '{', '}']).filter(|word| !word.is_empty()).take(MOST_COLUMNS)
        };
        match (&mut self.block, assignment) {
            (Block::Units(names), _) if line.starts_with('{') => *names = words(line).collect(),
            (Block::Skipped, _) => {}
            _ if line.starts_with('{') && line.ends_with('}') => {}
            (Block::Units(_), Some((key, value))) => self.unit(key, value),
            (Block::Units(names), None) if !names.is_empty() => {
                let (names, values): (Vec<&str>, Vec<&str>) = (std::mem::take(names), words(line).collect());
                if names.len() != values.len() {
                    self.error(
                        line,
                        format!("there are {} units under {} names", values.len(), names.len()),
                        "give one unit for each name",
                    );
                }
                names.into_iter().zip(values).for_each(|(key, value)| self.unit(key, value));
            }
            (Block::Damping, Some((key, value))) => self.damping(key, value),
            (Block::Units(_) | Block::Damping, None) => self.error(
                line,
                format!("{} is not `KEY = value`", quoted(line)),
                "add the `=`; a comment starts with `$` or `!`",
            ),
            (Block::Curve(_), Some(_)) if line.starts_with(char::is_alphabetic) => {}
            (&mut Block::Curve(axis), _) => self.row(axis, line),
        }
    }

    fn heading(&mut self, line: &'a str) {
        let (name, rest) = line.split_once(']').unwrap_or((line, ""));
        let name = plain(name);
        let curve = AXES.iter().position(|axis| name.strip_suffix("CURVE") == Some(axis));
        self.in_units = name == "UNITS";
        self.block = match (name.as_str(), curve) {
            ("UNITS", _) => Block::Units(Vec::new()),
            ("DAMPING", _) => Block::Damping,
            (_, Some(axis)) => Block::Curve(axis),
            _ => Block::Skipped,
        };
        if matches!(self.block, Block::Skipped) {
            return;
        }
        if !self.is_first(format!("[{name}]"), line) {
            (self.block, self.in_units) = (Block::Skipped, false);
        } else if let Some(axis) = curve {
            self.found.curves[axis].heading = Some(self.report.source.span_of(line));
        }
        let rest = rest.trim();
        if !(rest.is_empty() || rest.starts_with('{') && rest.ends_with('}')) {
            self.error(rest, "a block's name must stand alone on its line", "move this to the next line");
        }
    }

    fn unit(&mut self, key: &str, value: &str) {
        let Some(index) = QUANTITIES.iter().position(|&(quantity, _)| quantity == plain(key)) else { return };
        let (quantity, units) = QUANTITIES[index];
        let size = units::size(unquoted(value), units).map_err(|remedy| {
            let cause = format!("unknown unit of {}: {}", quantity.to_lowercase(), quoted(unquoted(value)));
            self.error(value, cause, remedy);
        });
        self.is_first(quantity.to_owned(), key);
        self.found.units[index] = Some(size.unwrap_or(f64::NAN));
    }

    fn damping(&mut self, key: &str, value: &str) {
        let name = plain(key);
        let Some(axis) = AXES.iter().position(|axis| name.strip_suffix("DAMPING") == Some(axis)) else { return };
        self.is_first(name, key);
        let damping = self.number(value).unwrap_or(0.0);
        if damping < 0.0 {
            self.report.warning(
                self.report.source.span_of(value),
                "negative damping adds energy to the system",
                "check its sign",
            );
        }
        self.found.damping[axis] = Some(damping);
    }

    fn number(&mut self, word: &str) -> Option<f64> {
        match number::read(unquoted(word)) {
            Some(
                Written::Plain(value) | Written::Decimal(value, _) | Written::Either { decimal: value, mark: '.', .. },
            ) => return Some(value),
            Some(Written::Either { .. }) => self.error(
                word,
                format!("the comma in {} could mark decimals or thousands", quoted(word)),
                "write decimals with a point, and no other separator",
            ),
            None => self.error(
                word,
                format!("{} is not a number", quoted(word)),
                "write a bare number, in the file's units; a comment starts with `$` or `!`",
            ),
        }
        None
    }

    fn row(&mut self, axis: usize, line: &str) {
        let mut words: Vec<&str> = line
            .split([' ', '\t', ';'])
            .map(|word| word.trim_matches(','))
            .filter(|word| !word.is_empty())
            .take(MOST_COLUMNS)
            .collect();
        if words.len() == 1 && line.matches(',').count() == 1 {
            words = line.split(',').collect();
        }
        let Some(numbers) = words.iter().map(|word| self.number(word)).collect::<Option<Vec<f64>>>() else { return };
        let [x, y, ..] = numbers[..] else {
            return self.error(line, "this row has one number", "give a deflection and a load, with a space between");
        };
        let curve = &mut self.found.curves[axis];
        let (last, columns) = (curve.points.last().copied(), std::mem::replace(&mut curve.columns, numbers.len()));
        curve.points.push([x, y]);
        match last {
            Some(_) if columns != numbers.len() => {
                self.error(
                    line,
                    format!("this row has {} numbers, and the one before has {columns}", numbers.len()),
                    "give a deflection and a load, with no spaces inside a number",
                );
            }
            Some([last, _]) if x <= last => {
                self.error(
                    words[0],
                    format!("the deflections of [{}_CURVE] must rise, but {x} follows {last}", AXES[axis]),
                    "sort the rows in ascending order, and give each deflection once",
                );
            }
            None if numbers.len() > 2 => {
                self.report.warning(
                    self.report.source.span_of(words[2]),
                    "only the first two columns of a curve are used",
                    "check that they are the deflection and the load",
                );
            }
            _ => {}
        }
    }

    fn finish(&mut self, path: &Path) -> BushingProperties {
        let Found { units, damping, curves } = std::mem::take(&mut self.found);
        let block = |reader: &Self, name: &str| reader.seen.get(name).copied().unwrap_or(Span::START);
        if curves.iter().all(|curve| curve.heading.is_none()) {
            let remedy = "a TeimOrbit .bus file has blocks such as [FX_CURVE]; .gbs files and Adams XML are other formats, which are not read";
            self.report.error(Span::START, "this file has no bushing curve", remedy);
            return BushingProperties::default();
        }
        let missing: Vec<&str> =
            QUANTITIES.iter().zip(units).filter(|(_, unit)| unit.is_none()).map(|(&(name, _), _)| name).collect();
        if !missing.is_empty() {
            let cause = format!("the file gives no units of {}", missing.join(", "));
            self.report.error(block(self, "[UNITS]"), cause, "give them in a [UNITS] block, as in `LENGTH = 'mm'`");
        }
        let [length, angle, force, time] = units.map(|unit| unit.unwrap_or(f64::NAN));

        let mut properties = BushingProperties { path: path.to_owned(), ..BushingProperties::default() };
        for (axis, curve) in curves.iter().enumerate() {
            let (deflection, load) = if axis < 3 { (length, force) } else { (angle, force * length) };
            properties.damping[axis] = damping[axis].unwrap_or(0.0) * load * time / deflection;
            properties.curves[axis] = curve.points.iter().map(|[x, y]| [x * deflection, y * load]).collect();
            if self.report.errors() == 0 {
                self.check_converted(&properties, axis, curve.heading, block(self, "[DAMPING]"));
            }
        }
        self.warn_of_absent(&curves, damping, block(self, "[DAMPING]"));
        properties
    }

    fn warn_of_absent(&mut self, curves: &[Curve; 6], damping: [Option<f64>; 6], damping_block: Span) {
        let absent = |is_absent: [bool; 6], suffix| {
            AXES.iter()
                .zip(is_absent)
                .filter(|&(_, absent)| absent)
                .map(|(axis, _)| format!("{axis}_{suffix}"))
                .collect::<Vec<_>>()
        };
        for (span, names) in [
            (Span::START, absent(curves.each_ref().map(|curve| curve.heading.is_none()), "CURVE")),
            (damping_block, absent(damping.map(|value| value.is_none()), "DAMPING")),
        ] {
            if !names.is_empty() {
                self.report.warning(
                    span,
                    format!("missing, and taken as zero: {}", names.join(", ")),
                    "add what the bushing has",
                );
            }
        }
    }

    fn check_converted(&mut self, properties: &BushingProperties, axis: usize, heading: Option<Span>, damping: Span) {
        let (name, points) = (AXES[axis], &properties.curves[axis]);
        let slopes_are_finite =
            points.windows(2).all(|pair| ((pair[1][1] - pair[0][1]) / (pair[1][0] - pair[0][0])).is_finite());
        match heading {
            _ if !properties.damping[axis].is_finite() => {
                self.report.error(damping, format!("{name}_DAMPING is too large"), "check its exponent")
            }
            Some(span) if points.len() < 2 => self.report.error(
                span,
                format!("[{name}_CURVE] has fewer than two rows"),
                "give two or more, directly under the block's name, or remove the block",
            ),
            Some(span) if !slopes_are_finite || !points.as_flattened().iter().all(|value| value.is_finite()) => {
                self.report.error(
                    span,
                    format!("[{name}_CURVE] has numbers too large or too close to compute with"),
                    "check their exponents",
                );
            }
            _ => {}
        }
    }
}
