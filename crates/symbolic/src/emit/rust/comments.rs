//! The comment of each function: its equation in general and, where they are short, this model's own.

use dalembert_expr::Program;
use dalembert_model::Model;
use dalembert_system::{Description, Kernel};

use super::comment;
use crate::emit::code::comments::own_equations;
use crate::emit::code::labels::Label;
use crate::equations::Equations;

/// The graph must have been entered.
pub(super) fn of_function(
    derived: (&Model, &Description, &Equations),
    (kernel, program): (Kernel, &Program),
    labels: &[Label],
) -> Vec<String> {
    let count = program.operation_count();
    let mut lines = Vec::from_iter(general(kernel).lines().map(|line| format!("/// {line}")));
    lines.extend(["///".into(), format!("/// Operations: {count}.")]);
    let own = own_equations(derived, program, labels.iter().zip(derived.2.outputs(kernel)));
    if !own.is_empty() {
        lines.push("//".into());
        lines.extend(own.iter().map(|line| comment(line)));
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
