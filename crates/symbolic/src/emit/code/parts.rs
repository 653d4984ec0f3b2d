//! A program, split into parts if it is long, since a compiler's time grows faster than a function's length.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use dalembert_expr::{Program, Step, Value};

use super::labels::Label;
use super::names::Names;

/// A program with up to this many steps stays whole.
pub(in crate::emit) const LONGEST_WHOLE: usize = 2000;

pub(in crate::emit) struct Parts<'a> {
    pub(in crate::emit) program: &'a Program,
    pub(in crate::emit) names: &'a Names,
    /// One for each output.
    pub(in crate::emit) labels: &'a [Label],
    /// The steps of each part.
    pub(in crate::emit) ranges: Vec<Range<usize>>,
    /// For each part, the values that later parts use, ascending.
    pub(in crate::emit) exports: Vec<Vec<Value>>,
    pub(super) uses: Vec<u32>,
    /// The outputs that each value is.
    pub(super) outputs: BTreeMap<Value, Vec<usize>>,
}

impl<'a> Parts<'a> {
    /// If it is split, a part has about `longest_part` steps at most.
    pub(in crate::emit) fn new(
        program: &'a Program,
        names: &'a Names,
        labels: &'a [Label],
        longest_part: usize,
    ) -> Self {
        let steps = program.steps();
        let count = steps.len().div_ceil(if steps.len() > LONGEST_WHOLE { longest_part } else { LONGEST_WHOLE });
        let boundary = |part: usize| {
            let step = steps.len() * part / count;
            step + usize::from(steps.get(step) == Some(&Step::Cosine))
        };
        let ranges: Vec<Range<usize>> = (0..count).map(|part| boundary(part)..boundary(part + 1)).collect();
        let mut exported = BTreeSet::new();
        for part in &ranges {
            let operands = steps[part.clone()].iter().flat_map(|step| step.operands());
            exported
                .extend(operands.filter(|&value| (value as usize) < part.start && !steps[value as usize].is_leaf()));
        }
        let exports =
            ranges.iter().map(|part| exported.range(part.start as Value..part.end as Value).copied().collect());
        let mut outputs: BTreeMap<Value, Vec<usize>> = BTreeMap::new();
        program.outputs().iter().enumerate().for_each(|(index, &value)| outputs.entry(value).or_default().push(index));
        Self { program, names, labels, exports: exports.collect(), ranges, uses: program.use_counts(), outputs }
    }

    /// What the model calls a value. One that is an output is called that.
    pub(super) fn name_of(&self, value: Value) -> Option<String> {
        let mut labels = self.outputs.get(&value).into_iter().flatten().map(|&it| &self.labels[it]);
        let own = labels.find_map(|label| label.name.clone());
        own.or_else(|| self.names.of_value(self.program.origin(value)?))
    }
}
