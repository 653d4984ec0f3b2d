//! The comment of each function: its equation in general and, where they are short, this model's own.

use dalembert_expr::{Expr, Program};
use dalembert_model::Model;
use dalembert_system::{Description, Kernel};

use super::comment;
use super::labels::Label;
use crate::emit::page::Page;
use crate::emit::sheet::Sheet;
use crate::emit::text;
use crate::equations::Equations;

/// A model's own equations are given up to this many operations and inputs, and this many lines.
const MOST_WORK: usize = 600;
const MOST_LINES: usize = 60;
const WIDTH: usize = 106;

/// The graph must have been entered.
pub(super) fn of_function(
    derived: (&Model, &Description, &Equations),
    (kernel, program): (Kernel, &Program),
    labels: &[Label],
) -> Vec<String> {
    let count = program.operation_count();
    let mut lines = Vec::from_iter(general(kernel).lines().map(|line| format!("/// {line}")));
    lines.extend(["///".into(), format!("/// Operations: {count}.")]);
    let outputs = labels.iter().zip(derived.2.outputs(kernel));
    let is_news =
        |value: Expr| !value.is_zero() && (value.is_fixed() || value.is_negated() || value.as_input().is_none());
    let stated = outputs.filter_map(|(label, &value)| Some((label.symbol.as_deref()?, value)));
    let stated = Vec::from_iter(stated.filter(|it| is_news(it.1)));
    if !stated.is_empty() && count.max(derived.1.layout.inputs()) <= MOST_WORK {
        let own = text::lines(&Page::new(Sheet::of_values(derived, &stated)));
        let own = Vec::from_iter(own.iter().flat_map(|line| wrap(line)));
        if own.len() <= MOST_LINES {
            lines.push("//".into());
            lines.extend(own.iter().map(|line| comment(&format!("  {line}"))));
        }
    }
    lines
}

/// Breaks a line before the signs of its sums.
fn wrap(line: &str) -> Vec<String> {
    let mut lines = vec![String::new()];
    let mut words = line.split(' ');
    while let Some(word) = words.next() {
        let term =
            if matches!(word, "+" | "-") { format!("{word} {}", words.next().unwrap_or("")) } else { word.into() };
        match lines.last_mut().filter(|line| term == word || line.len() + term.len() < WIDTH) {
            Some(line) if line.is_empty() => *line = term,
            Some(line) => *line += &format!(" {term}"),
            None => lines.push(format!("    {term}")),
        }
    }
    lines
}

/// With q the positions, v the rates, a the accelerations and z the states.
fn general(kernel: Kernel) -> &'static str {
    match kernel {
        Kernel::Constants => {
            "All that depends on parameters alone: c = c(p). A parameter whose flag is negative takes the model's value."
        }
        Kernel::Derivative => {
            "The equations of motion, solved: a = M⁻¹·f.\nIt also gives the rates of the positions and states, and the power."
        }
        Kernel::Terms => {
            "The equations of motion, unsolved: M·a = f + Gᵀ·λ,\nwhere M = ∂²L/∂v² and f = Q + ∂L/∂q − (d/dt ∂L/∂v − M·a)."
        }
        Kernel::Rows(_) => {
            "Rows of G, for constraints and contacts. Each has a value φ, whose rate is G·v + offset,\n\
             and whose acceleration is G·a + bias."
        }
        Kernel::Poses => "The origin p and the rotation R of each frame that can touch. Its point r is at p + R·r.",
        Kernel::Profile(_) => "The point (X(t), Y(t)) of a profile, and its first four derivatives by its variable t.",
        Kernel::Guards => "The guards. An event happens where one passes zero: g(t, q, v, z) = 0.",
        Kernel::Energy => {
            "The kinetic energy T, the potential energy V, and the Hamiltonian H = ∂L/∂v·v − L, with L = T − V."
        }
        Kernel::Momentum => "The generalised momenta: p = ∂L/∂v.",
        Kernel::Outputs => "The columns of the results: y = y(t, q, v, z, a, λ).",
        Kernel::Targets => "The residual of each equation for the start: r = left side − right side.",
        Kernel::Reset(_) => "An event's conditions, and the values that it sets: (q⁺, v⁺, z⁺) = reset(t, q⁻, v⁻, z⁻).",
        Kernel::FirstMemory => "The remembered values at the start: m₀ = m(q₀).",
        Kernel::Remember => "The remembered values after a step: m⁺ = m(q, m⁻).",
        Kernel::Scene => {
            "What pictures need. Each frame has an origin p and a rotation R, and its point r is at p + R·r."
        }
    }
}
