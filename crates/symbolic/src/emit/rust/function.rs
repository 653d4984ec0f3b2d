//! One kernel as a Rust function, split into parts if it is long.

use std::collections::BTreeSet;

use dalembert_expr::{Program, Step, Value};
use dalembert_system::Kernel;

use super::comment;
use crate::emit::code::body::{Block, statements};
use crate::emit::code::names::{Names, spelled};
use crate::emit::code::parts::{LONGEST_WHOLE, Parts};
use crate::emit::code::syntax::{Binding, Operands, Syntax};

const ARGUMENTS: &str = "inputs: &[T], constants: &[T], tables: &[Table], out: &mut [T]";

pub(super) struct Function<'a> {
    pub(super) kernel: Kernel,
    parts: Parts<'a>,
    comment: Vec<String>,
    /// How many inputs and constants it reads.
    extents: [usize; 2],
}

impl<'a> Function<'a> {
    pub(super) fn new(kernel: Kernel, program: &'a Program, names: &'a Names, comment: Vec<String>) -> Self {
        let extents = [Program::INPUTS, Program::CONSTANTS].map(|array| program.extent(array));
        Self { kernel, parts: Parts::new(program, names, names.labels(kernel), LONGEST_WHOLE), comment, extents }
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
        let bodies = (0..self.parts.ranges.len()).map(|part| self.body(part));
        let mut parts = Vec::new();
        for (part, (body, imports)) in bodies.enumerate() {
            if self.parts.ranges.len() == 1 {
                lines.extend(body);
                break;
            }
            let given: String = imports.iter().map(|part| format!(", &part{part}")).collect();
            lines.push(format!("    let part{part} = {name}_part_{part}(inputs, constants, tables, out{given});"));
            let array = |part: usize| format!("[T; {}]", self.parts.exports[part].len());
            let taken: String = imports.iter().map(|&part| format!(", part{part}: &{}", array(part))).collect();
            let signature = format!("fn {name}_part_{part}<T: Real>({ARGUMENTS}{taken}) -> {} {{", array(part));
            parts.extend(
                [String::new(), "#[inline(never)]".into(), signature].into_iter().chain(body).chain(["}".into()]),
            );
        }
        lines.push("}".into());
        [lines, parts].concat().join("\n")
    }

    /// The lines of one part, and the earlier parts whose values it uses.
    fn body(&self, part: usize) -> (Vec<String>, BTreeSet<usize>) {
        let ([inputs, constants], Parts { program, exports, .. }) = (self.extents, &self.parts);
        let slices = format!("&inputs[..{inputs}], &constants[..{constants}], &mut out[..{}]", program.outputs().len());
        let Block { mut lines, imports, .. } = statements(&self.parts, part, self);
        if exports.len() > 1 {
            lines.insert(0, format!("let mut kept = [T::of(0.0); {}];", exports[part].len()));
            lines.push("kept".into());
        }
        lines.insert(0, format!("let (inputs, constants, out) = ({slices});"));
        (lines.iter().map(|line| format!("    {line}")).collect(), imports)
    }
}

impl Syntax for Function<'_> {
    /// They share one vector.
    const ANGLES_IN_A_CALL: usize = 4;

    fn bind(name: &str, text: &str) -> String {
        format!("let {name} = {text};")
    }

    fn sines(&self, angles: &[String], names: [Vec<String>; 2]) -> String {
        let [sines, cosines] = names.map(|names| names.join(", "));
        format!("let ([{sines}], [{cosines}]) = T::sin_cos([{}]);", angles.join(", "))
    }

    fn number(&self, number: f64) -> String {
        match number {
            _ if number.is_nan() => "T::of(f64::NAN)".into(),
            _ if number.is_infinite() => format!("T::of({:?} * f64::INFINITY)", number.signum()),
            _ => format!("T::of({number:?})"),
        }
    }

    fn read(&self, block: &mut Block, value: Value, (array, index): (u8, usize)) -> String {
        let Parts { program, names, .. } = self.parts;
        let entry = format!("{}[{index}]", if array == Program::INPUTS { "inputs" } else { "constants" });
        if let Some(name) = names.of_entry(self.kernel, array, index) {
            block.lines.push(Self::bind(name, &entry));
            return name.to_owned();
        }
        let formula = names.formulas.get(index).filter(|_| array == Program::CONSTANTS);
        let formula = formula.and_then(Option::as_deref);
        let known = program.origin(value).filter(|_| formula.is_none() || array == Program::INPUTS);
        let name = match formula.and_then(spelled).or_else(|| names.of_value(known?)) {
            Some(name) => block.scope.claim(&name),
            None if formula.is_some() => format!("c{index}"),
            None => return entry,
        };
        let remark = formula.map(|formula| format!(" {}", comment(formula)));
        block.lines.push(Self::bind(&name, &entry) + &remark.unwrap_or_default());
        name
    }

    fn operation(&self, step: Step, of: Operands) -> (String, Binding) {
        use Binding::{Atom, Sum};
        let text = match step {
            Step::MulAdd { operands: [a, b, c], negate_product, negate_addend } => {
                let mut signed = |value, negate| if negate { format!("-{}", of(value, Atom)) } else { of(value, Sum) };
                format!("T::fma({}, {}, {})", signed(a, negate_product), signed(b, false), signed(c, negate_addend))
            }
            Step::Call(function, a) => format!("{}.{}()", of(a, Atom), function.name()),
            Step::Pow(a, b) => format!("{}.pow({})", of(a, Atom), of(b, Sum)),
            Step::Atan2(y, x) => format!("{}.atan2({})", of(y, Atom), of(x, Sum)),
            Step::Select(condition, a, b) => {
                format!("T::select({}, {}, {})", of(condition, Sum), of(a, Sum), of(b, Sum))
            }
            Step::Table { id, order, x, at } => {
                format!("T::table(tables, {id}, {order}, {}, {})", of(x, Sum), of(at, Sum))
            }
            _ => unreachable!("{step:?} is the same in every language"),
        };
        (text, Atom)
    }

    fn store(&self, output: usize, text: &str) -> String {
        format!("out[{output}] = {text}; {}", comment(&self.parts.labels[output].text))
    }
}
