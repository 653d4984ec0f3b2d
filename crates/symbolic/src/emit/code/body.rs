//! The statements of one part of a function: which values get a name, and which are written where they are used.

use std::collections::{BTreeMap, BTreeSet};

use dalembert_expr::{Step, Value};

use super::names::{Scope, is_in_name, spelled};
use super::parts::Parts;
use super::syntax::{Binding, Syntax};

/// A value that is used once is written where it is used, if it is this short.
const LONGEST_NESTED: usize = 36;

/// Up to this many steps, a function names all that it reads first. In a longer one that would waste registers.
const STEPS_WITH_READS_FIRST: usize = 200;

/// Statements, with what they have declared and used.
pub(in crate::emit) struct Block<'a> {
    pub(in crate::emit) scope: Scope<'a>,
    pub(in crate::emit) lines: Vec<String>,
    /// The earlier parts whose values they read, as `part0[…]`. They leave their own in `kept[…]`.
    pub(in crate::emit) imports: BTreeSet<usize>,
}

pub(in crate::emit) fn statements<'a, S: Syntax>(parts: &'a Parts<'a>, part: usize, syntax: &'a S) -> Block<'a> {
    let (program, steps) = (parts.program, parts.ranges[part].clone());
    let block = Block { scope: parts.names.scope.inner(), lines: Vec::new(), imports: BTreeSet::new() };
    let mut body = Body { parts, part, syntax, block, texts: BTreeMap::new() };
    if program.steps().len() <= STEPS_WITH_READS_FIRST {
        let place = |value: usize| match program.steps()[value] {
            Step::Read { array, index } => Some((array, index, value as Value)),
            _ => None,
        };
        let reads: BTreeSet<_> = steps.clone().filter_map(place).collect();
        reads.into_iter().for_each(|(.., value)| drop(body.text(value, Binding::Atom)));
    }
    let mut now = steps.start;
    while now < steps.end {
        let angles: Vec<Value> =
            program.angles_from(now).take(S::ANGLES_IN_A_CALL.min((steps.end - now) / 2)).collect();
        let next = now + (2 * angles.len()).max(1);
        if angles.is_empty() {
            body.define(now as Value)
        } else {
            body.sines(now as Value, &angles)
        }
        (now..next).for_each(|value| body.deliver(value as Value));
        now = next;
    }
    body.block
}

struct Body<'a, S> {
    parts: &'a Parts<'a>,
    part: usize,
    syntax: &'a S,
    block: Block<'a>,
    /// How to refer to each value that this part has met.
    texts: BTreeMap<Value, (String, Binding)>,
}

impl<S: Syntax> Body<'_, S> {
    /// Source for a value, in brackets if it binds less tightly than `needed`.
    fn text(&mut self, value: Value, needed: Binding) -> String {
        if !self.texts.contains_key(&value) {
            let text = self.fetch(value);
            self.texts.insert(value, (text, Binding::Atom));
        }
        let (text, binding) = &self.texts[&value];
        binding.enclose(text, needed)
    }

    /// Source for a value that this part does not work out.
    fn fetch(&mut self, value: Value) -> String {
        let Parts { program, ranges, exports, .. } = self.parts;
        match program.steps()[value as usize] {
            Step::Number(number) => self.syntax.number(number),
            Step::Read { array, index } => self.syntax.read(&mut self.block, value, (array, index as usize)),
            _ => {
                let part = ranges.partition_point(|part| part.end <= value as usize);
                self.block.imports.insert(part);
                format!("part{part}[{}]", exports[part].partition_point(|&export| export < value))
            }
        }
    }

    fn define(&mut self, value: Value) {
        let Parts { program, uses, outputs, exports, .. } = self.parts;
        let Some((text, binding)) = self.expression(program.steps()[value as usize]) else { return };
        let is_stored = outputs.contains_key(&value) || exports[self.part].binary_search(&value).is_ok();
        // A name would add nothing to a lone sign.
        let is_sign = matches!(program.steps()[value as usize], Step::Neg(_));
        let name = self.parts.name_of(value).filter(|_| !is_sign).map(|name| self.block.scope.claim(&name));
        if is_sign && text[1..].chars().all(is_in_name)
            || name.is_none() && uses[value as usize] == 1 && (text.len() <= LONGEST_NESTED || is_stored)
        {
            self.texts.insert(value, (text, binding));
        } else {
            let name =
                name.or_else(|| Some(self.block.scope.claim(&spelled(&text)?))).unwrap_or_else(|| format!("e{value}"));
            self.block.lines.push(S::bind(&name, &text));
            self.texts.insert(value, (name, Binding::Atom));
        }
    }

    /// None for a step that needs no statement of its own.
    fn expression(&mut self, step: Step) -> Option<(String, Binding)> {
        use Binding::{Atom, Product, Sign, Sum};
        let syntax = self.syntax;
        let mut of = |value, needed| self.text(value, needed);
        Some(match step {
            Step::Number(_) | Step::Read { .. } | Step::Sine(_) | Step::Cosine => return None,
            Step::Neg(a) => (format!("-{}", of(a, Atom)), Sign),
            Step::Add(a, b) => (format!("{} + {}", of(a, Sum), of(b, Product)), Sum),
            Step::Sub(a, b) => (format!("{} - {}", of(a, Sum), of(b, Product)), Sum),
            Step::Mul(a, b) => (format!("{} * {}", of(a, Product), of(b, Sign)), Product),
            Step::Div(a, b) => (format!("{} / {}", of(a, Product), of(b, Sign)), Product),
            _ => syntax.operation(step, &mut of),
        })
    }

    fn sines(&mut self, first: Value, angles: &[Value]) {
        let angles: Vec<String> = angles.iter().map(|&angle| self.text(angle, Binding::Sum)).collect();
        let mut results = [Vec::new(), Vec::new()];
        for (sine, angle) in (first..).step_by(2).zip(&angles) {
            let suffix = spelled(angle).unwrap_or_else(|| sine.to_string());
            for (offset, function) in ["sin", "cos"].into_iter().enumerate() {
                let name = self.block.scope.claim(&format!("{function}_{suffix}"));
                self.texts.insert(sine + offset as Value, (name.clone(), Binding::Atom));
                results[offset].push(name);
            }
        }
        self.block.lines.push(self.syntax.sines(&angles, results));
    }

    fn deliver(&mut self, value: Value) {
        let Parts { outputs, exports, .. } = self.parts;
        if let Ok(index) = exports[self.part].binary_search(&value) {
            let text = self.text(value, Binding::Conditional);
            self.block.lines.push(format!("kept[{index}] = {text};"));
        }
        for &index in outputs.get(&value).into_iter().flatten() {
            let text = self.text(value, Binding::Conditional);
            self.block.lines.push(self.syntax.store(index, &text));
        }
    }
}
