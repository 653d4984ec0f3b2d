//! What each hoisted constant is, in the model's words, for the comments of generated code.

use dalembert_expr::{Program, Step, Value};
use dalembert_system::Parameter;

use super::syntax::Binding::{self, Atom, Product, Sign, Sum};

/// A longer formula would explain nothing.
const LONGEST: usize = 80;

/// The formula of each output of the program of `Kernel::Constants`, if it is short.
pub(super) fn of_constants(program: &Program, parameters: &[Parameter]) -> Vec<Option<String>> {
    let mut names = vec![None; program.steps().len()];
    program
        .outputs()
        .iter()
        .zip(parameters)
        .for_each(|(&value, parameter)| names[value as usize] = Some(&parameter.name));
    let mut formulas: Vec<Option<(String, Binding)>> = Vec::new();
    for (index, name) in names.into_iter().enumerate() {
        let of = |value: Value, needed| {
            formulas[value as usize].as_ref().map(|(text, binding)| binding.enclose(text, needed))
        };
        let formula = name.map(|name| (name.clone(), Atom)).or_else(|| formula(&program.steps()[..=index], of));
        formulas.push(formula.filter(|(text, _)| text.len() <= LONGEST));
    }
    program.outputs().iter().map(|&value| formulas[value as usize].clone().map(|(text, _)| text)).collect()
}

/// That of the last of `steps`.
fn formula(steps: &[Step], of: impl Fn(Value, Binding) -> Option<String>) -> Option<(String, Binding)> {
    Some(match *steps {
        [.., Step::Number(number)] => (number.to_string(), if number < 0.0 { Sign } else { Atom }),
        [.., Step::Neg(a)] => (format!("-{}", of(a, Product)?), Product),
        [.., Step::Add(a, b)] => (format!("{} + {}", of(a, Sum)?, of(b, Sum)?), Sum),
        [.., Step::Sub(a, b)] => (format!("{} - {}", of(a, Sum)?, of(b, Product)?), Sum),
        [.., Step::Mul(a, b)] => (format!("{}*{}", of(a, Product)?, of(b, Product)?), Product),
        [.., Step::Div(a, b)] => (format!("{}/{}", of(a, Product)?, of(b, Atom)?), Product),
        [.., Step::MulAdd { operands: [a, b, c], negate_product, negate_addend }] => {
            let addend = if negate_addend { format!("-{}", of(c, Product)?) } else { of(c, Sum)? };
            (
                format!("{addend} {} {}*{}", if negate_product { '-' } else { '+' }, of(a, Product)?, of(b, Product)?),
                Sum,
            )
        }
        [.., Step::Sine(a)] => (format!("sin({})", of(a, Sum)?), Atom),
        [.., Step::Sine(a), Step::Cosine] => (format!("cos({})", of(a, Sum)?), Atom),
        [.., Step::Call(function, a)] => (format!("{}({})", function.name(), of(a, Sum)?), Atom),
        [.., Step::Pow(a, b)] => (format!("{}^{}", of(a, Atom)?, of(b, Atom)?), Sign),
        _ => return None,
    })
}
