//! Translates a program to machine code, one step at a time.

use dalembert_expr::{Function, Program, Step, Value};

use super::helpers::{self, Request};
use super::isa::{self, ARRAY_BASES, OUTPUTS, SCRATCH, sine};
use super::operand::{Address, Width};
use super::registers::Registers;
use crate::Backend;

/// What code is made for.
#[derive(Clone, Copy)]
pub(super) struct Target {
    pub(super) backend: Backend,
    pub(super) width: Width,
    /// The bytes from one entry of an array to the next.
    pub(super) stride: i32,
    /// Whether the program reads the directions of its inputs or its constants.
    pub(super) has_directions: bool,
}

/// The code of an [`Entry`](super::Entry), and the bytes of scratch memory that it needs. Every offset must fit in 31 bits.
pub(super) fn compile(program: &Program, target: Target) -> Option<(Vec<u8>, usize)> {
    let registers = Registers::new(program, isa::begin(target), isa::vectors(target.backend).0, target.width.bytes());
    let mut outputs: Vec<(Value, i32)> = program.outputs().iter().copied().zip(0..).collect();
    outputs.sort_unstable_by(|a, b| b.cmp(a));
    let mut compiler = Compiler { program, target, registers, outputs };
    let mut now = 0;
    while now < program.steps().len() {
        let next = now + compiler.step(now);
        (now..next).for_each(|value| compiler.deliver(value as Value));
        now = next;
    }

    let Registers { asm, scratch_bytes, .. } = compiler.registers;
    Some((isa::finish(asm, target)?, scratch_bytes as usize))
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
            Step::Sine(_) => return self.sines(now),
            Step::Cosine => unreachable!("a cosine is worked out with its sine"),
            Step::Call(function, a) if function != Function::Sqrt => {
                self.call(Request::Function(function), result, [a, a])
            }
            Step::Pow(a, b) => self.call(Request::Pow, result, [a, b]),
            Step::Atan2(y, x) => self.call(Request::Atan2, result, [y, x]),
            Step::Table { id, order, x, at } => self.call(Request::Table { id, order }, result, [x, at]),
            _ => isa::arithmetic(&mut self.registers, step, result),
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

    /// Works out as many of the sines and cosines from step `now` on as fit one vector. Returns the number of steps.
    fn sines(&mut self, now: usize) -> usize {
        let (width, registers) = (self.target.width, &mut self.registers);
        let angles: Vec<Value> =
            self.program.angles_from(now).take(if width == Width::One { sine::AT_ONCE } else { 1 }).collect();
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
        isa::call(&mut registers.asm, helpers::general(self.target.width), [home, a, b], request.encode());
        registers.settle(result, home);
    }
}
