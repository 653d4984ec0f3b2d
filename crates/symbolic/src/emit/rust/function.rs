//! One kernel as a Rust function, split into parts if it is long.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use dalembert_expr::{Program, Step, Value};
use dalembert_system::Kernel;

use super::comment;
use super::names::{Names, Scope, is_in_name, spelled};

/// rustc's time grows faster than a function's length, so a part has about this many steps at most.
const STEPS_IN_A_PART: usize = 2000;

/// A value that is used once is written where it is used, if it is this short.
const LONGEST_NESTED: usize = 36;

/// Up to this many steps, a function names all that it reads first. In a longer one that would waste registers.
const STEPS_WITH_READS_FIRST: usize = 200;

/// Angles that share one call, and so one vector.
const ANGLES_IN_A_CALL: usize = 4;

const ARGUMENTS: &str = "inputs: &[T], constants: &[T], tables: &[Table], out: &mut [T]";

pub(super) struct Function<'a> {
    pub(super) kernel: Kernel,
    program: &'a Program,
    names: &'a Names,
    comment: Vec<String>,
    parts: Vec<Range<usize>>,
    uses: Vec<u32>,
    /// How many inputs and constants it reads.
    extents: [usize; 2],
    /// For each part, the values that later parts use, ascending.
    exports: Vec<Vec<Value>>,
    /// The outputs that each value is.
    outputs: BTreeMap<Value, Vec<usize>>,
}

impl<'a> Function<'a> {
    pub(super) fn new(kernel: Kernel, program: &'a Program, names: &'a Names, comment: Vec<String>) -> Self {
        let steps = program.steps();
        let count = steps.len().div_ceil(STEPS_IN_A_PART);
        let boundary = |part: usize| {
            let step = steps.len() * part / count;
            step + usize::from(steps.get(step) == Some(&Step::Cosine))
        };
        let parts: Vec<Range<usize>> = (0..count).map(|part| boundary(part)..boundary(part + 1)).collect();
        let mut exported = BTreeSet::new();
        for part in &parts {
            let operands = steps[part.clone()].iter().flat_map(|step| step.operands());
            exported
                .extend(operands.filter(|&value| (value as usize) < part.start && !steps[value as usize].is_leaf()));
        }
        let exports =
            parts.iter().map(|part| exported.range(part.start as Value..part.end as Value).copied().collect());
        let mut outputs: BTreeMap<Value, Vec<usize>> = BTreeMap::new();
        program.outputs().iter().enumerate().for_each(|(index, &value)| outputs.entry(value).or_default().push(index));
        let extents = [Program::INPUTS, Program::CONSTANTS].map(|array| program.extent(array));
        Self {
            kernel,
            program,
            names,
            comment,
            extents,
            uses: program.use_counts(),
            exports: exports.collect(),
            parts,
            outputs,
        }
    }

    pub(super) fn name(&self) -> String {
        match self.kernel {
            Kernel::Rows(block) => format!("rows_{block}"),
            Kernel::Reset(event) => format!("reset_{event}"),
            Kernel::Profile(curve) => format!("profile_{curve}"),
            Kernel::FirstMemory => "first_memory".into(),
            Kernel::Constants => "make_constants".into(),
            kernel => format!("{kernel:?}").to_lowercase(),
        }
    }

    pub(super) fn source(&self) -> String {
        let (name, mut lines) = (self.name(), self.comment.clone());
        lines.push(format!("pub fn {name}<T: Real>({ARGUMENTS}) {{"));
        let bodies = (0..self.parts.len()).map(|part| Body::write(self, part));
        let mut parts = Vec::new();
        for (part, Body { lines: body, imports, .. }) in bodies.enumerate() {
            if self.parts.len() == 1 {
                lines.extend(body);
                break;
            }
            let given: String = imports.iter().map(|part| format!(", &part{part}")).collect();
            lines.push(format!("    let part{part} = {name}_part_{part}(inputs, constants, tables, out{given});"));
            let array = |part: usize| format!("[T; {}]", self.exports[part].len());
            let taken: String = imports.iter().map(|&part| format!(", part{part}: &{}", array(part))).collect();
            let signature = format!("fn {name}_part_{part}<T: Real>({ARGUMENTS}{taken}) -> {} {{", array(part));
            parts.extend(
                [String::new(), "#[inline(never)]".into(), signature].into_iter().chain(body).chain(["}".into()]),
            );
        }
        lines.push("}".into());
        [lines, parts].concat().join("\n")
    }

    /// What the model calls a value. One that is an output is called that.
    fn name_of(&self, value: Value) -> Option<String> {
        let mut labels = self.outputs.get(&value).into_iter().flatten().map(|&it| &self.names.labels(self.kernel)[it]);
        let own = labels.find_map(|label| label.name.clone());
        own.or_else(|| self.names.of_value(self.program.origin(value)?))
    }
}

/// How tightly a piece of source binds.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Binding {
    Sum,
    Product,
    Sign,
    Atom,
}

impl Binding {
    /// `text`, which binds as `self`, in brackets if that is less tightly than `needed`.
    pub(super) fn enclose(self, text: &str, needed: Self) -> String {
        if self < needed { format!("({text})") } else { text.to_owned() }
    }
}

/// The statements of one part.
struct Body<'a> {
    function: &'a Function<'a>,
    part: usize,
    scope: Scope<'a>,
    lines: Vec<String>,
    /// How to refer to each value that this part has met.
    texts: BTreeMap<Value, (String, Binding)>,
    /// The earlier parts whose values it uses.
    imports: BTreeSet<usize>,
}

impl<'a> Body<'a> {
    fn write(function: &'a Function<'a>, part: usize) -> Self {
        let (program, steps) = (function.program, function.parts[part].clone());
        let (scope, (lines, texts, imports)) = (function.names.scope.inner(), Default::default());
        let mut body = Self { function, part, scope, lines, texts, imports };
        let [inputs, constants] = function.extents;
        let slices = format!("&inputs[..{inputs}], &constants[..{constants}], &mut out[..{}]", program.outputs().len());
        body.line(format!("let (inputs, constants, out) = ({slices});"));
        if function.parts.len() > 1 {
            body.line(format!("let mut kept = [T::of(0.0); {}];", function.exports[part].len()));
        }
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
                program.angles_from(now).take(ANGLES_IN_A_CALL.min((steps.end - now) / 2)).collect();
            let next = now + (2 * angles.len()).max(1);
            if angles.is_empty() {
                body.define(now as Value)
            } else {
                body.sines(now as Value, &angles)
            }
            (now..next).for_each(|value| body.deliver(value as Value));
            now = next;
        }
        if function.parts.len() > 1 {
            body.line("kept".into());
        }
        body
    }

    fn line(&mut self, line: String) {
        self.lines.push(format!("    {line}"));
    }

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
        let Function { kernel, program, names, parts, exports, .. } = self.function;
        match program.steps()[value as usize] {
            Step::Number(number) if number.is_nan() => "T::of(f64::NAN)".into(),
            Step::Number(number) if number.is_infinite() => format!("T::of({:?} * f64::INFINITY)", number.signum()),
            Step::Number(number) => format!("T::of({number:?})"),
            Step::Read { array, index } => {
                let entry = format!("{}[{index}]", if array == Program::INPUTS { "inputs" } else { "constants" });
                if let Some(name) = names.of_entry(*kernel, array, index as usize) {
                    self.line(format!("let {name} = {entry};"));
                    return name.to_owned();
                }
                let formula = names.formulas.get(index as usize).filter(|_| array == Program::CONSTANTS);
                let formula = formula.and_then(Option::as_deref);
                let known = program.origin(value).filter(|_| formula.is_none() || array == Program::INPUTS);
                let name = match formula.and_then(spelled).or_else(|| names.of_value(known?)) {
                    Some(name) => self.scope.claim(&name),
                    None if formula.is_some() => format!("c{index}"),
                    None => return entry,
                };
                let remark = formula.map(|formula| format!(" {}", comment(formula)));
                self.line(format!("let {name} = {entry};{}", remark.unwrap_or_default()));
                name
            }
            _ => {
                let part = parts.partition_point(|part| part.end <= value as usize);
                self.imports.insert(part);
                format!("part{part}[{}]", exports[part].partition_point(|&export| export < value))
            }
        }
    }

    fn define(&mut self, value: Value) {
        let Function { program, uses, outputs, exports, .. } = self.function;
        let Some((text, binding)) = self.expression(program.steps()[value as usize]) else { return };
        let is_stored = outputs.contains_key(&value) || exports[self.part].binary_search(&value).is_ok();
        // A name would add nothing to a lone sign.
        let is_sign = matches!(program.steps()[value as usize], Step::Neg(_));
        let name = self.function.name_of(value).filter(|_| !is_sign).map(|name| self.scope.claim(&name));
        if is_sign && text[1..].chars().all(is_in_name)
            || name.is_none() && uses[value as usize] == 1 && (text.len() <= LONGEST_NESTED || is_stored)
        {
            self.texts.insert(value, (text, binding));
        } else {
            let name = name.or_else(|| Some(self.scope.claim(&spelled(&text)?))).unwrap_or_else(|| format!("e{value}"));
            self.line(format!("let {name} = {text};"));
            self.texts.insert(value, (name, Binding::Atom));
        }
    }

    /// None for a step that needs no statement of its own.
    fn expression(&mut self, step: Step) -> Option<(String, Binding)> {
        use Binding::{Atom, Product, Sign, Sum};
        let mut of = |value, needed| self.text(value, needed);
        Some(match step {
            Step::Number(_) | Step::Read { .. } | Step::Sine(_) | Step::Cosine => return None,
            Step::Neg(a) => (format!("-{}", of(a, Atom)), Sign),
            Step::Add(a, b) => (format!("{} + {}", of(a, Sum), of(b, Product)), Sum),
            Step::Sub(a, b) => (format!("{} - {}", of(a, Sum), of(b, Product)), Sum),
            Step::Mul(a, b) => (format!("{} * {}", of(a, Product), of(b, Sign)), Product),
            Step::Div(a, b) => (format!("{} / {}", of(a, Product), of(b, Sign)), Product),
            Step::MulAdd { operands: [a, b, c], negate_product, negate_addend } => {
                let mut signed = |value, negate| if negate { format!("-{}", of(value, Atom)) } else { of(value, Sum) };
                (
                    format!(
                        "T::fma({}, {}, {})",
                        signed(a, negate_product),
                        signed(b, false),
                        signed(c, negate_addend)
                    ),
                    Atom,
                )
            }
            Step::Call(function, a) => (format!("{}.{}()", of(a, Atom), function.name()), Atom),
            Step::Pow(a, b) => (format!("{}.pow({})", of(a, Atom), of(b, Sum)), Atom),
            Step::Atan2(y, x) => (format!("{}.atan2({})", of(y, Atom), of(x, Sum)), Atom),
            Step::Select(condition, a, b) => {
                (format!("T::select({}, {}, {})", of(condition, Sum), of(a, Sum), of(b, Sum)), Atom)
            }
            Step::Table { id, order, x, at } => {
                (format!("T::table(tables, {id}, {order}, {}, {})", of(x, Sum), of(at, Sum)), Atom)
            }
        })
    }

    fn sines(&mut self, first: Value, angles: &[Value]) {
        let angles: Vec<String> = angles.iter().map(|&angle| self.text(angle, Binding::Sum)).collect();
        let mut results = [Vec::new(), Vec::new()];
        for (sine, angle) in (first..).step_by(2).zip(&angles) {
            let suffix = spelled(angle).unwrap_or_else(|| sine.to_string());
            for (offset, function) in ["sin", "cos"].into_iter().enumerate() {
                let name = self.scope.claim(&format!("{function}_{suffix}"));
                self.texts.insert(sine + offset as Value, (name.clone(), Binding::Atom));
                results[offset].push(name);
            }
        }
        let [sines, cosines] = results.map(|names| names.join(", "));
        self.line(format!("let ([{sines}], [{cosines}]) = T::sin_cos([{}]);", angles.join(", ")));
    }

    fn deliver(&mut self, value: Value) {
        let Function { kernel, names, outputs, exports, .. } = self.function;
        if let Ok(index) = exports[self.part].binary_search(&value) {
            let text = self.text(value, Binding::Sum);
            self.line(format!("kept[{index}] = {text};"));
        }
        for &index in outputs.get(&value).into_iter().flatten() {
            let text = self.text(value, Binding::Sum);
            self.line(format!("out[{index}] = {text}; {}", comment(&names.labels(*kernel)[index].text)));
        }
    }
}
