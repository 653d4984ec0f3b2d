//! The x86-64 back end: its calling convention, and the instructions for each step.
//!
//! The code is a System V function on every operating system.

mod assembler;
pub(super) mod sine;

use dalembert_expr::{Function, Step, Value};

use super::compiler::Target;
use super::operand::{Address, Operand, Width};
use super::registers::Registers;
use crate::Backend;
use crate::tangent::ARRAYS;
use assembler::{Arithmetic, Order};
pub(super) use assembler::{Assembler, Gpr};

/// Gives a function, or its type, the calling convention of the code.
macro_rules! foreign {
    (unsafe $($rest:tt)*) => { unsafe extern "sysv64" $($rest)* };
    ($($rest:tt)*) => { extern "sysv64" $($rest)* };
}
pub(super) use foreign;

/// These three are in registers that calls preserve.
pub(super) const ARRAY_BASES: [Gpr; ARRAYS] = [Gpr::Rbp, Gpr::R13, Gpr::R15, Gpr::R12];
pub(super) const OUTPUTS: Gpr = Gpr::R14;
pub(super) const SCRATCH: Gpr = Gpr::Rbx;
const TABLES: Address = Address::At(Gpr::Rsp, 0);

/// A value that is used again within this many steps is worth a register; otherwise it is used from memory.
const SOON: u32 = 12;

pub(super) fn supports(backend: Backend) -> bool {
    match backend {
        Backend::Avx2 => is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma"),
        Backend::Avx512 => {
            supports(Backend::Avx2) && is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512vl")
        }
        Backend::Interpreter | Backend::Neon => false,
    }
}

/// How many vector registers there are, and their width.
pub(super) fn vectors(backend: Backend) -> (usize, Width) {
    if backend == Backend::Avx512 { (32, Width::Eight) } else { (16, Width::Four) }
}

/// With the pointer to the tables these are an odd number of pushes, which aligns the stack for calls.
fn pushed(target: Target) -> impl DoubleEndedIterator<Item = Gpr> {
    let bases = ARRAY_BASES.into_iter().take(if target.has_directions { 4 } else { 2 });
    [SCRATCH, OUTPUTS].into_iter().chain(bases).chain([Gpr::R8])
}

pub(super) fn begin(target: Target) -> Assembler {
    let mut asm = Assembler::new(target.width, target.backend == Backend::Avx512);
    pushed(target).for_each(|register| asm.push(register));
    for (to, from) in [(ARRAY_BASES[0], Gpr::Rdi), (ARRAY_BASES[1], Gpr::Rsi), (OUTPUTS, Gpr::Rdx), (SCRATCH, Gpr::Rcx)]
    {
        asm.copy_pointer(to, from);
    }
    if target.has_directions {
        asm.load_pointer(ARRAY_BASES[2], Address::At(Gpr::R9, 0));
        asm.load_pointer(ARRAY_BASES[3], Address::At(Gpr::R9, 8));
    }
    asm
}

pub(super) fn finish(mut asm: Assembler, target: Target) -> Option<Vec<u8>> {
    pushed(target).rev().for_each(|register| asm.pop(register));
    asm.ret();
    asm.finish()
}

/// Calls a [`general`](super::helpers::general) helper.
pub(super) fn call(asm: &mut Assembler, function: *const (), addresses: [Address; 3], request: u64) {
    for (to, address) in [Gpr::Rdi, Gpr::Rsi, Gpr::Rdx].into_iter().zip(addresses) {
        asm.point_at(to, address);
    }
    asm.set(Gpr::Rcx, request);
    asm.load_pointer(Gpr::R8, TABLES);
    asm.call(function);
}

/// Translates a step that needs no call.
pub(super) fn arithmetic(registers: &mut Registers, step: Step, result: Value) {
    match step {
        Step::Neg(a) => unary(registers, Arithmetic::Mul, result, a, Some(-1.0)),
        Step::Call(Function::Sqrt, a) => unary(registers, Arithmetic::Sqrt, result, a, None),
        Step::Add(a, b) => binary(registers, Arithmetic::Add, result, register_first(registers, a, b)),
        Step::Mul(a, b) => binary(registers, Arithmetic::Mul, result, register_first(registers, a, b)),
        Step::Sub(a, b) => binary(registers, Arithmetic::Sub, result, (a, b)),
        Step::Div(a, b) => binary(registers, Arithmetic::Div, result, (a, b)),
        Step::MulAdd { operands, negate_product, negate_addend } => {
            mul_add(registers, result, operands, [negate_product, negate_addend]);
        }
        Step::Select(condition, a, b) => {
            let operands = [condition, a, b].map(|operand| registers.in_register(operand));
            let to = registers.vacant();
            registers.asm.select(to, operands);
            registers.assign(result, to);
        }
        _ => unreachable!("{step:?} is no instruction"),
    }
}

/// The square root of `a`, or its product with a number.
fn unary(registers: &mut Registers, operation: Arithmetic, result: Value, a: Value, number: Option<f64>) {
    let from = registers.in_register(a);
    let to = registers.for_result(&[a]);
    registers.asm.arithmetic(operation, to, from, number.map_or(Operand::Register(from), Operand::number));
    registers.assign(result, to);
}

fn binary(registers: &mut Registers, operation: Arithmetic, result: Value, (a, b): (Value, Value)) {
    let first = registers.in_register(a);
    let second = last_operand(registers, b, result);
    let to = registers.for_result(&[a, b]);
    registers.asm.arithmetic(operation, to, first, second);
    registers.assign(result, to);
}

/// The instruction overwrites one operand: best one that dies here, next one that has to be loaded anyway.
fn mul_add(registers: &mut Registers, result: Value, [a, b, c]: [Value; 3], negate: [bool; 2]) {
    let cost = |value| match (is_in_register(registers, value), registers.is_dead(value)) {
        (true, true) => 0,
        (false, true) => 1,
        (false, false) => 2,
        (true, false) => 3,
    };
    let (a, b) = if cost(a) <= cost(b) { (a, b) } else { (b, a) };
    let (overwritten, order, (second, third)) = if cost(c) <= cost(a) {
        (c, Order::O231, register_first(registers, a, b))
    } else if register_first(registers, b, c) == (b, c) {
        (a, Order::O213, (b, c))
    } else {
        (a, Order::O132, (c, b))
    };
    let second = registers.in_register(second);
    let third = last_operand(registers, third, result);
    let from = registers.anywhere(overwritten);
    let to = registers.for_overwriting(overwritten);
    registers.asm.copy(to, from);
    registers.asm.mul_add(order, negate, to, second, third);
    registers.assign(result, to);
}

fn is_in_register(registers: &Registers, value: Value) -> bool {
    matches!(registers.anywhere(value), Operand::Register(_))
}

/// A value as the last operand of the instruction for step `now`, which may read memory.
fn last_operand(registers: &mut Registers, value: Value, now: Value) -> Operand {
    if registers.next_use(value) <= now + SOON {
        registers.in_register(value);
    }
    registers.anywhere(value)
}

/// Orders two operands that commute so that the second is the better one to leave in memory.
fn register_first(registers: &Registers, a: Value, b: Value) -> (Value, Value) {
    let rank = |value: Value| (!is_in_register(registers, value), registers.next_use(value));
    if rank(a) <= rank(b) { (a, b) } else { (b, a) }
}
