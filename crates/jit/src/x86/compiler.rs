//! Translates a program to machine code, one step at a time.
//!
//! The code is a System V function on every operating system; see [`Entry`](super::Entry) for its arguments.

use dalembert_expr::{Function, Program, Step, Value};

use super::assembler::{Address, Arithmetic, Assembler, Gpr, Order, Width};
use super::helpers::{self, Request};
use super::registers::{Registers, SCRATCH};
use super::sine;
use crate::tangent::ARRAYS;

/// These bases and the scratch memory's are in registers that calls preserve.
const ARRAY_BASES: [Gpr; ARRAYS] = [Gpr::Rbp, Gpr::R13, Gpr::R15, Gpr::R12];
const OUTPUTS: Gpr = Gpr::R14;
const TABLES: Address = Address::At(Gpr::Rsp, 0);

/// What code is made for.
#[derive(Clone, Copy)]
pub(super) struct Target {
    pub(super) width: Width,
    pub(super) has_evex: bool,
    /// The bytes from one entry of an array to the next.
    pub(super) stride: i32,
}

/// The code, and the bytes of scratch memory that it needs. Every offset must fit in 31 bits.
pub(super) fn compile(program: &Program, target: Target) -> Option<(Vec<u8>, usize)> {
    let mut asm = Assembler::new(target.width, target.has_evex);
    let has_directions = (2..ARRAYS).any(|array| program.extent(array as u8) > 0);
    let saved = [SCRATCH, OUTPUTS].into_iter().chain(ARRAY_BASES.into_iter().take(if has_directions { 4 } else { 2 }));
    let saved: Vec<Gpr> = saved.collect();
    // With the pointer to the tables these are an odd number of pushes, which aligns the stack for calls.
    saved.iter().chain(&[Gpr::R8]).for_each(|&register| asm.push(register));
    for (to, from) in [(ARRAY_BASES[0], Gpr::Rdi), (ARRAY_BASES[1], Gpr::Rsi), (OUTPUTS, Gpr::Rdx), (SCRATCH, Gpr::Rcx)]
    {
        asm.copy_pointer(to, from);
    }
    if has_directions {
        asm.load_pointer(ARRAY_BASES[2], Address::At(Gpr::R9, 0));
        asm.load_pointer(ARRAY_BASES[3], Address::At(Gpr::R9, 8));
    }

    let registers = Registers::new(program, asm, if target.has_evex { 32 } else { 16 }, target.width.bytes());
    let mut outputs: Vec<(Value, i32)> = program.outputs().iter().copied().zip(0..).collect();
    outputs.sort_unstable_by(|a, b| b.cmp(a));
    let mut compiler = Compiler { program, target, registers, outputs };
    let mut now = 0;
    while now < program.steps().len() {
        let next = now + compiler.step(now);
        (now..next).for_each(|value| compiler.deliver(value as Value));
        now = next;
    }

    let Registers { mut asm, scratch_bytes, .. } = compiler.registers;
    saved.iter().chain(&[Gpr::R8]).rev().for_each(|&register| asm.pop(register));
    asm.ret();
    Some((asm.finish()?, scratch_bytes as usize))
}

struct Compiler<'a> {
    program: &'a Program,
    target: Target,
    registers: Registers,
    /// The outputs still to store, each with its index, latest first.
    outputs: Vec<(Value, i32)>,
}

impl Compiler<'_> {
    /// Translates the step at `now`, and perhaps some after it. Returns how many.
    fn step(&mut self, now: usize) -> usize {
        let (step, result) = (self.program.steps()[now], now as Value);
        self.registers.begin(now, step.operands());
        match step {
            Step::Number(number) => self.registers.settle(result, Address::Number(number.to_bits())),
            Step::Read { array, index } => {
                let home = Address::At(ARRAY_BASES[usize::from(array)], index as i32 * self.target.stride);
                self.registers.settle(result, home);
            }
            Step::Neg(a) => self.unary(Arithmetic::Mul, result, a, Some(-1.0)),
            Step::Call(Function::Sqrt, a) => self.unary(Arithmetic::Sqrt, result, a, None),
            Step::Add(a, b) => self.binary(Arithmetic::Add, result, self.registers.register_first(a, b)),
            Step::Mul(a, b) => self.binary(Arithmetic::Mul, result, self.registers.register_first(a, b)),
            Step::Sub(a, b) => self.binary(Arithmetic::Sub, result, (a, b)),
            Step::Div(a, b) => self.binary(Arithmetic::Div, result, (a, b)),
            Step::MulAdd { operands, negate_product, negate_addend } => {
                self.mul_add(result, operands, [negate_product, negate_addend]);
            }
            Step::Select(condition, a, b) => {
                let operands = [condition, a, b].map(|operand| self.registers.in_register(operand));
                let to = self.registers.vacant();
                self.registers.asm.select(to, operands);
                self.registers.assign(result, to);
            }
            Step::Sine(_) => return self.sines(now),
            Step::Cosine => unreachable!("a cosine is worked out with its sine"),
            Step::Call(function, a) => self.call(Request::Function(function), result, [a, a]),
            Step::Pow(a, b) => self.call(Request::Pow, result, [a, b]),
            Step::Atan2(y, x) => self.call(Request::Atan2, result, [y, x]),
            Step::Table { id, order, x, at } => self.call(Request::Table { id, order }, result, [x, at]),
        }
        step.operands().for_each(|operand| self.registers.release_if_dead(operand));
        1
    }

    /// Stores a new value in each output that it is.
    fn deliver(&mut self, value: Value) {
        while let Some((_, index)) = self.outputs.pop_if(|output| output.0 == value) {
            self.registers.begin(value as usize, std::iter::empty());
            let (from, to) = (self.registers.in_register(value), Address::At(OUTPUTS, index * self.target.stride));
            self.registers.asm.store(to, from);
            self.registers.settle(value, to);
        }
        self.registers.release_if_dead(value);
    }

    /// The square root of `a`, or its product with a number.
    fn unary(&mut self, operation: Arithmetic, result: Value, a: Value, number: Option<f64>) {
        use super::assembler::Operand::{Memory, Register};
        let from = self.registers.in_register(a);
        let to = self.register_for_result([a, a]);
        let last = number.map_or(Register(from), |number| Memory(Address::Number(number.to_bits())));
        self.registers.asm.arithmetic(operation, to, from, last);
        self.registers.assign(result, to);
    }

    fn binary(&mut self, operation: Arithmetic, result: Value, (a, b): (Value, Value)) {
        let first = self.registers.in_register(a);
        let second = self.registers.last_operand(b, result as usize);
        let to = self.register_for_result([a, b]);
        self.registers.asm.arithmetic(operation, to, first, second);
        self.registers.assign(result, to);
    }

    /// Perhaps the register of an operand that is not used again.
    fn register_for_result(&mut self, operands: [Value; 2]) -> u8 {
        for operand in operands {
            if self.registers.is_dead(operand) {
                self.registers.take_register(operand);
            }
        }
        self.registers.vacant()
    }

    /// The instruction overwrites one operand: best one that dies here, next one that has to be loaded anyway.
    fn mul_add(&mut self, result: Value, [a, b, c]: [Value; 3], negate: [bool; 2]) {
        let registers = &mut self.registers;
        let cost = |value| match (registers.is_in_register(value), registers.is_dead(value)) {
            (true, true) => 0,
            (false, true) => 1,
            (false, false) => 2,
            (true, false) => 3,
        };
        let (a, b) = if cost(a) <= cost(b) { (a, b) } else { (b, a) };
        let (overwritten, order, (second, third)) = if cost(c) <= cost(a) {
            (c, Order::O231, registers.register_first(a, b))
        } else if registers.register_first(b, c) == (b, c) {
            (a, Order::O213, (b, c))
        } else {
            (a, Order::O132, (c, b))
        };
        let second = registers.in_register(second);
        let third = registers.last_operand(third, result as usize);
        let from = registers.anywhere(overwritten);
        let reused = registers.is_dead(overwritten).then(|| registers.take_register(overwritten)).flatten();
        let to = reused.unwrap_or_else(|| registers.vacant());
        registers.asm.copy(to, from);
        registers.asm.mul_add(order, negate, to, second, third);
        registers.assign(result, to);
    }

    /// Works out as many of the sines and cosines from step `now` on as fit one vector. Returns the number of steps.
    fn sines(&mut self, now: usize) -> usize {
        let (width, registers) = (self.target.width, &mut self.registers);
        let angles: Vec<Value> = self.program.angles_from(now).take(if width == Width::One { 4 } else { 1 }).collect();
        let vector = match (width, angles.len()) {
            (Width::One, ..=2) => Width::Two,
            (Width::One, _) => Width::Four,
            _ => width,
        };
        let padded = vector as usize / width as usize;
        registers.evict_all();
        let homes: Vec<Address> = angles.iter().map(|&angle| registers.in_memory(angle)).collect();
        let block = registers.slots(3 * padded);
        sine::write(&mut registers.asm, &homes, vector, block);
        for (i, &angle) in angles.iter().enumerate() {
            let (sine, slot) = (now + 2 * i, |index: usize| Address::At(SCRATCH, block + index as i32 * width.bytes()));
            registers.begin(sine, std::iter::once(angle));
            registers.release_if_dead(angle);
            registers.settle(sine as Value, slot(i));
            registers.settle(sine as Value + 1, slot(padded + i));
        }
        2 * angles.len()
    }

    fn call(&mut self, request: Request, result: Value, operands: [Value; 2]) {
        let registers = &mut self.registers;
        registers.evict_all();
        let home = Address::At(SCRATCH, registers.slots(1));
        let [a, b] = operands.map(|operand| registers.in_memory(operand));
        registers.asm.point_at(Gpr::Rdi, home);
        registers.asm.point_at(Gpr::Rsi, a);
        registers.asm.point_at(Gpr::Rdx, b);
        registers.asm.set(Gpr::Rcx, request.encode());
        registers.asm.load_pointer(Gpr::R8, TABLES);
        registers.asm.call(helpers::general(self.target.width));
        registers.settle(result, home);
    }
}
