//! One routine as a C function, split into parts if it is long.

use std::collections::BTreeSet;

use dalembert_expr::{Program, Step, Value};
use dalembert_system::{Kernel, Layout};

use super::arguments::{self, Argument, MEMORY, TIME, UPDATED_MEMORY};
use super::routines::Routine;
use super::spelling::{Spelling, comment, paragraphs};
use super::support::Support;
use crate::emit::code::body::{Block, statements};
use crate::emit::code::names::{Names, is_in_name};
use crate::emit::code::parts::Parts;
use crate::emit::code::syntax::{Binding, Operands, Syntax};

const WIDTH: usize = 120;

/// In longer parts, gcc makes slower code at `-O2`.
const LONGEST_PART: usize = 400;

pub(super) struct Function<'a> {
    routine: &'a Routine,
    layout: Layout,
    spelling: &'a Spelling,
    support: &'a Support<'a>,
}

impl<'a> Function<'a> {
    pub(super) fn new(routine: &'a Routine, layout: Layout, spelling: &'a Spelling, support: &'a Support) -> Self {
        Self { routine, layout, spelling, support }
    }

    pub(super) fn declaration(&self) -> String {
        let arguments = self.typed(&self.arguments(), |it| it.symbol);
        format!("{}\n{};", paragraphs(&self.routine.comment), signature("void", &self.name(), &arguments))
    }

    /// Its comment states the `equations`.
    pub(super) fn definition(&self, program: &Program, names: &Names, equations: &[String]) -> String {
        let labels = Vec::from_iter(self.routine.outputs.iter().map(|output| output.label.clone()));
        let parts = Parts::new(program, names, &labels, LONGEST_PART);
        let writer = Writer { function: self, parts: &parts };
        let (mut items, mut body) = (Vec::new(), self.prologue());
        for part in 0..parts.ranges.len() {
            let block = statements(&parts, part, &writer);
            if parts.ranges.len() == 1 {
                body.extend(block.lines);
            } else {
                items.push(self.part(&parts, part, block, &mut body));
            }
        }
        let mut lines = vec![format!("// Operations: {}.", program.operation_count())];
        lines.extend((!equations.is_empty()).then(|| "//".into()));
        lines.extend(equations.iter().map(|line| comment(line)));
        lines.push(self.braced("void", &self.name(), &self.typed(&self.arguments(), |it| it.word), &body));
        items.push(lines.join("\n"));
        items.join("\n\n")
    }

    fn name(&self) -> String {
        self.spelling.item(self.routine.name)
    }

    fn updates_memory(&self) -> bool {
        self.routine.writes.contains(&UPDATED_MEMORY)
    }

    fn arguments(&self) -> Vec<Argument> {
        let reads = self.routine.reads.iter().filter(|&&it| it != MEMORY || !self.updates_memory());
        reads.chain(&self.routine.writes).copied().collect()
    }

    fn typed(&self, arguments: &[Argument], name: fn(&Argument) -> &'static str) -> Vec<String> {
        let real = self.spelling.item("real");
        let typed = |argument: &Argument| match argument {
            &TIME => format!("{real} {}", name(argument)),
            _ if self.routine.writes.contains(argument) => format!("{real} *{}", name(argument)),
            _ => format!("const {real} *{}", name(argument)),
        };
        arguments.iter().map(typed).collect()
    }

    fn prologue(&self) -> Vec<String> {
        let each = |count: &str, action: String| format!("for (long entry = 0; entry < {count}; ++entry) {action};");
        let clear = |(array, count): (Argument, usize)| each(&count.to_string(), format!("{}[entry] = 0", array.word));
        let mut lines = Vec::from_iter(self.routine.cleared.map(clear));
        if self.updates_memory() {
            let (count, [copy, own]) = (self.spelling.constant("MEMORY"), [MEMORY.word, UPDATED_MEMORY.word]);
            lines.extend([format!("real {copy}[{count}];"), each(&count, format!("{copy}[entry] = {own}[entry]"))]);
        }
        lines
    }

    /// A part as a function of its own, whose call is added to the `caller`.
    fn part(&self, parts: &Parts, part: usize, block: Block, caller: &mut Vec<String>) -> String {
        let (name, real) = (format!("{}_part_{part}", self.name()), self.spelling.item("real"));
        let used = words(&block.lines);
        let mut own = [self.routine.reads.as_slice(), &self.routine.writes].concat();
        own.retain(|argument| used.contains(argument.word));
        let mut taken = self.typed(&own, |it| it.word);
        let mut given = Vec::from_iter(own.iter().map(|it| it.word.to_owned()));
        for import in &block.imports {
            taken.push(format!("const {real} *part{import}"));
            given.push(format!("part{import}"));
        }
        if !parts.exports[part].is_empty() {
            caller.push(format!("real part{part}[{}];", parts.exports[part].len()));
            taken.push(format!("{real} *kept"));
            given.push(format!("part{part}"));
        }
        caller.push(format!("{name}({});", given.join(", ")));
        self.braced("static void", &name, &taken, &block.lines)
    }

    /// A whole function, which leaves nothing unused for a compiler to warn of.
    fn braced(&self, returned: &str, name: &str, arguments: &[String], body: &[String]) -> String {
        let (used, mut lines) = (words(body), Vec::new());
        lines.extend(used.contains("real").then(|| format!("typedef {} real;", self.spelling.item("real"))));
        let unused = arguments.iter().filter_map(|it| it.rsplit([' ', '*']).next()).filter(|it| !used.contains(it));
        let unused = Vec::from_iter(unused.map(|it| format!("(void){it};")));
        lines.extend((!unused.is_empty()).then(|| unused.join(" ")));
        let lines = lines.iter().chain(body).flat_map(|statement| statement.lines());
        let lines = String::from_iter(lines.map(|line| format!("    {line}\n")));
        format!("{} {{\n{lines}}}", signature(returned, name, arguments))
    }
}

/// The names and numbers in some statements, without those in their comments.
fn words(statements: &[String]) -> BTreeSet<&str> {
    let code = statements.iter().flat_map(|it| it.lines()).filter_map(|line| line.split("//").next());
    code.flat_map(|code| code.split(|it| !is_in_name(it))).collect()
}

fn signature(returned: &str, name: &str, arguments: &[String]) -> String {
    let mut lines = vec![format!("{returned} {name}(")];
    for (index, argument) in arguments.iter().enumerate() {
        let argument = format!("{argument}{}", if index + 1 < arguments.len() { "," } else { "" });
        match lines.last_mut().filter(|line| line.len() + argument.len() + 4 <= WIDTH) {
            Some(line) => *line += &format!("{}{argument}", if index == 0 { "" } else { " " }),
            None => lines.push(format!("        {argument}")),
        }
    }
    lines.join("\n") + ")"
}

struct Writer<'a> {
    function: &'a Function<'a>,
    parts: &'a Parts<'a>,
}

impl Syntax for Writer<'_> {
    const ANGLES_IN_A_CALL: usize = 1;

    fn bind(name: &str, text: &str) -> String {
        format!("const real {name} = {text};")
    }

    fn sines(&self, angles: &[String], [sines, cosines]: [Vec<String>; 2]) -> String {
        let (call, [angle, sine, cosine]) =
            (self.function.spelling.item("sin_cos"), [&angles[0], &sines[0], &cosines[0]]);
        format!("real {sine}, {cosine};\n{call}({angle}, &{sine}, &{cosine});")
    }

    fn number(&self, number: f64) -> String {
        self.function.spelling.number("real", number)
    }

    fn read(&self, block: &mut Block, value: Value, (array, index): (u8, usize)) -> String {
        let (entry, Parts { program, names, .. }) =
            (arguments::entry(&self.function.layout, (array, index)), self.parts);
        if entry == TIME.word {
            return entry;
        }
        let own = names.of_entry(Kernel::Terms, array, index).map(String::from);
        let Some(name) = own.or_else(|| Some(block.scope.claim(&names.of_value(program.origin(value)?)?))) else {
            return entry;
        };
        block.lines.push(Self::bind(&name, &entry));
        name
    }

    fn operation(&self, step: Step, of: Operands) -> (String, Binding) {
        use Binding::{Atom, Conditional, Product, Sign, Sum};
        let Function { spelling, support, .. } = self.function;
        let mut call = |name: &str, operands: &[Value]| {
            let operands = Vec::from_iter(operands.iter().map(|&operand| of(operand, Conditional)));
            (format!("{}({})", spelling.item(name), operands.join(", ")), Atom)
        };
        match step {
            Step::Call(function, a) => call(function.name(), &[a]),
            Step::Pow(a, b) => call("pow", &[a, b]),
            Step::Atan2(y, x) => call("atan2", &[y, x]),
            // Whether this is fused is the compiler's choice: `fma` is slow where it is no instruction.
            Step::MulAdd { operands: [a, b, c], negate_product, negate_addend } => {
                let product = format!("{} * {}", of(a, Product), of(b, Sign));
                let text = match (negate_product, negate_addend) {
                    (false, false) => format!("{} + {product}", of(c, Sum)),
                    (true, false) => format!("{} - {product}", of(c, Sum)),
                    (false, true) => format!("{product} - {}", of(c, Product)),
                    (true, true) => format!("-{} - {product}", of(c, Atom)),
                };
                (text, Sum)
            }
            Step::Select(condition, a, b) => {
                (format!("{} >= 0 ? {} : {}", of(condition, Sum), of(a, Sum), of(b, Sum)), Conditional)
            }
            Step::Table { id, order, x, at } => {
                (format!("{}({order}, {}, {})", support.table_name(id as usize), of(x, Sum), of(at, Sum)), Atom)
            }
            _ => unreachable!("{step:?} is the same in every language"),
        }
    }

    fn store(&self, output: usize, text: &str) -> String {
        let output = &self.function.routine.outputs[output];
        let places = String::from_iter(output.indices.iter().map(|index| format!("{}[{index}] = ", output.array.word)));
        format!("{places}{text}; {}", comment(&output.label.text))
    }
}
