//! The AArch64 back end: its calling convention, and the instructions for each step.

mod assembler;
pub(super) mod sine;

use dalembert_expr::{Function, Step, Value};

use super::compiler::Target;
use super::operand::{Address, Operand, Width};
use super::registers::Registers;
use crate::Backend;
use crate::tangent::ARRAYS;
pub(super) use assembler::{Assembler, Gpr};
use assembler::{Binary, Unary};

/// Gives a function, or its type, the calling convention of the code.
macro_rules! foreign {
    (unsafe $($rest:tt)*) => { unsafe extern "C" $($rest)* };
    ($($rest:tt)*) => { extern "C" $($rest)* };
}
pub(super) use foreign;

/// These four are in registers that calls preserve.
pub(super) const ARRAY_BASES: [Gpr; ARRAYS] = [Gpr(19), Gpr(20), Gpr(21), Gpr(22)];
pub(super) const OUTPUTS: Gpr = Gpr(23);
pub(super) const SCRATCH: Gpr = Gpr(24);
const TABLES: Gpr = Gpr(25);

pub(super) fn supports(backend: Backend) -> bool {
    backend == Backend::Neon && cfg!(target_feature = "neon")
}

/// How many vector registers there are, and their width.
pub(super) fn vectors(_: Backend) -> (usize, Width) {
    (32, Width::Two)
}

pub(super) fn begin(target: Target) -> Assembler {
    let mut asm = Assembler::new(target.width);
    for (to, argument) in [ARRAY_BASES[0], ARRAY_BASES[1], OUTPUTS, SCRATCH, TABLES].into_iter().zip(0..) {
        asm.copy_pointer(to, Gpr(argument));
    }
    if target.has_directions {
        asm.load_pointers([ARRAY_BASES[2], ARRAY_BASES[3]], Gpr(5));
    }
    asm
}

pub(super) fn finish(asm: Assembler, _: Target) -> Option<Vec<u8>> {
    asm.finish()
}

/// Calls a [`general`](super::helpers::general) helper.
pub(super) fn call(asm: &mut Assembler, function: *const (), addresses: [Address; 3], request: u64) {
    for (address, argument) in addresses.into_iter().zip(0..) {
        asm.point_at(Gpr(argument), address);
    }
    asm.set(Gpr(3), request);
    asm.copy_pointer(Gpr(4), TABLES);
    asm.call(function);
}

/// Translates a step that needs no call.
pub(super) fn arithmetic(registers: &mut Registers, step: Step, result: Value) {
    match step {
        Step::Neg(a) => unary(registers, Unary::Neg, result, a),
        Step::Call(Function::Sqrt, a) => unary(registers, Unary::Sqrt, result, a),
        Step::Add(a, b) => binary(registers, Binary::Add, result, [a, b]),
        Step::Mul(a, b) => binary(registers, Binary::Mul, result, [a, b]),
        Step::Sub(a, b) => binary(registers, Binary::Sub, result, [a, b]),
        Step::Div(a, b) => binary(registers, Binary::Div, result, [a, b]),
        Step::MulAdd { operands, negate_product, negate_addend } => {
            let translate = if registers.asm.width == Width::One { scalar_mul_add } else { vector_mul_add };
            translate(registers, result, operands, [negate_product, negate_addend]);
        }
        Step::Select(condition, a, b) => {
            let [from, a, b] = [condition, a, b].map(|operand| registers.in_register(operand));
            let to = registers.vacant();
            registers.asm.unary(Unary::AtLeastZero, to, from);
            registers.asm.binary(Binary::Select, to, a, b);
            registers.assign(result, to);
        }
        _ => unreachable!("{step:?} is no instruction"),
    }
}

fn unary(registers: &mut Registers, operation: Unary, result: Value, a: Value) {
    let from = registers.in_register(a);
    let to = registers.for_result(&[a]);
    registers.asm.unary(operation, to, from);
    registers.assign(result, to);
}

fn binary(registers: &mut Registers, operation: Binary, result: Value, operands: [Value; 2]) {
    let [a, b] = operands.map(|operand| registers.in_register(operand));
    let to = registers.for_result(&operands);
    registers.asm.binary(operation, to, a, b);
    registers.assign(result, to);
}

fn scalar_mul_add(registers: &mut Registers, result: Value, operands: [Value; 3], negate: [bool; 2]) {
    let from = operands.map(|operand| registers.in_register(operand));
    let to = registers.for_result(&operands);
    registers.asm.scalar_mul_add(negate, to, from);
    registers.assign(result, to);
}

/// The instruction overwrites the addend, and cannot negate it.
fn vector_mul_add(registers: &mut Registers, result: Value, [a, b, c]: [Value; 3], negate: [bool; 2]) {
    let [first, second] = [a, b].map(|factor| registers.in_register(factor));
    let mut addend = registers.anywhere(c);
    let to = if c == a || c == b { registers.vacant() } else { registers.for_overwriting(c) };
    let asm = &mut registers.asm;
    if negate[1] {
        let from = if let Operand::Register(register) = addend { register } else { to };
        asm.copy(from, addend);
        asm.unary(Unary::Neg, to, from);
        addend = Operand::Register(to);
    }
    asm.copy(to, addend);
    asm.binary(if negate[0] { Binary::SubtractProduct } else { Binary::AddProduct }, to, first, second);
    registers.assign(result, to);
}
