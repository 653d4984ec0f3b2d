//! An expression of measures and parameters. It is worked out as one of parameters, with numbers for the measures.

use dalembert_runtime::analysis::Functional;
use dalembert_runtime::system::Diagnostic;

use crate::measures::{self, STATISTICS};
use crate::plan::Plan;

/// A value is moved by this share of its size, for a central difference of the expression.
const NUDGE: f64 = 1e-5;

pub(super) struct Formula {
    /// The text before each measure, with that measure's place among all that are wanted; then the rest.
    parts: Vec<(String, usize)>,
    rest: String,
    /// Whether it has a word that may be a parameter.
    has_names: bool,
}

impl Formula {
    /// Adds its measures to those that are `wanted`.
    pub(super) fn new(plan: &Plan, text: &str, wanted: &mut Vec<Functional>) -> Result<Self, Diagnostic> {
        let (description, text) = (&plan.model.system.description, text.trim());
        let is_word = |letter: char| letter.is_alphanumeric() || "_.".contains(letter);
        let (mut formula, mut copied, mut at) =
            (Self { parts: Vec::new(), rest: String::new(), has_names: false }, 0, 0);
        while let Some(start) = text[at..].find(is_word).map(|offset| at + offset) {
            at = text[start..].find(|letter| !is_word(letter)).map_or(text.len(), |length| start + length);
            let word = &text[start..at];
            // A word just after a number is its unit.
            let follows_number = text[copied..start].trim_end().ends_with(|letter: char| letter.is_ascii_digit());
            if follows_number || word.starts_with(|letter: char| letter.is_ascii_digit() || letter == '.') {
                continue;
            }
            let call = arguments(&text[at..]);
            let end = at + call.map_or(0, str::len);
            let is_statistic = STATISTICS.iter().any(|it| it.0 == word) && call.is_some_and(|call| !call.contains(','));
            match measures::find(description, &text[start..end]) {
                Ok(measure) => {
                    let place = wanted.iter().position(|it| *it == measure).unwrap_or(wanted.len());
                    wanted.extend((place == wanted.len()).then_some(measure));
                    formula.parts.push((text[copied..start].into(), place));
                    (copied, at) = (end, end);
                }
                Err(error) if is_statistic => return Err(error),
                Err(_) => formula.has_names |= call.is_none() && word != "pi",
            }
        }
        formula.rest = text[copied..].into();
        Ok(formula)
    }

    /// The measure that it is, if it is no more than one.
    fn lone_measure(&self) -> Option<usize> {
        match &self.parts[..] {
            [(before, measure)] if before.is_empty() && self.rest.is_empty() => Some(*measure),
            _ => None,
        }
    }

    /// With a value for each of the measures, and for the first of what the plan varies.
    pub(super) fn value(&self, plan: &Plan, measures: &[f64], varied: &[f64]) -> Result<f64, Diagnostic> {
        if let Some(measure) = self.lone_measure() {
            return Ok(measures[measure]);
        }
        let text =
            String::from_iter(self.parts.iter().map(|(before, measure)| format!("{before}({:e})", measures[*measure])));
        plan.evaluate_at(&(text + &self.rest), if self.has_names { varied } else { &[] })
    }

    /// Its derivative by each unknown, given those of the measures and a large change of each unknown. `varied` are the
    /// first unknowns.
    pub(super) fn slopes(
        &self,
        plan: &Plan,
        (measures, slopes): (&[f64], &[Vec<f64>]),
        (varied, units): (&[f64], &[f64]),
    ) -> Result<Vec<f64>, Diagnostic> {
        if let Some(measure) = self.lone_measure() {
            return Ok(slopes[measure].clone());
        }
        let (all, mut total) = ([measures, varied].concat(), vec![0.0; units.len()]);
        let partial = |index: usize, size: f64| {
            let at = |offset: f64| {
                let mut moved = all.clone();
                moved[index] += offset;
                self.value(plan, &moved[..measures.len()], &moved[measures.len()..])
            };
            let step = NUDGE * [all[index].abs().max(1e-3 * size), 1.0].into_iter().find(|it| *it > 0.0).unwrap_or(1.0);
            // At the edge of its domain it has a slope to one side alone.
            let slope = |[from, to]: [f64; 2]| Ok::<_, Diagnostic>((at(to)? - at(from)?) / (to - from));
            slope([-step, step]).or_else(|_| slope([0.0, step])).or_else(|_| slope([-step, 0.0]))
        };
        for measure in (0..measures.len()).filter(|measure| self.parts.iter().any(|part| part.1 == *measure)) {
            let size = slopes[measure].iter().zip(units).map(|(slope, unit)| (slope * unit).abs()).fold(0.0, f64::max);
            let partial = partial(measure, size)?;
            total.iter_mut().zip(&slopes[measure]).for_each(|(total, slope)| *total += partial * slope);
        }
        for index in (0..varied.len()).filter(|_| self.has_names) {
            total[index] += partial(measures.len() + index, units[index])?;
        }
        Ok(total)
    }
}

/// The bracket with which a text begins, up to its match.
fn arguments(text: &str) -> Option<&str> {
    let mut depth = 0;
    let closes = |letter: char| {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        letter == ')' && depth == 0
    };
    text.trim_start().starts_with('(').then(|| text.find(closes).map(|end| &text[..=end]))?
}

/// The two sides of a constraint, whether it is an equation, and whether the left is to be the greater.
pub(super) fn sides(text: &str) -> Result<([&str; 2], bool, bool), Diagnostic> {
    let signs = ["<=", "≤", ">=", "≥", "==", "=", "<", ">"];
    let found = signs.into_iter().find_map(|sign| text.split_once(sign).map(|(left, right)| ([left, right], sign)));
    match found {
        Some((sides, sign))
            if sides.iter().all(|side| !side.trim().is_empty() && !side.contains(['<', '>', '=', '≤', '≥'])) =>
        {
            Ok((sides, sign.starts_with('='), sign.starts_with(['>', '≥'])))
        }
        _ => Err(Diagnostic::error(format!("`{text}` is not one comparison"))
            .remedy("write two expressions with `<=`, `>=` or `=` between them, as in `max(x) <= 0.1`")),
    }
}
