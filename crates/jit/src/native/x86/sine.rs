//! The steps of [`dalembert_system::sine`], as vector instructions.

use std::f64::consts::FRAC_2_PI;

use dalembert_system::sine::{COSINE, LARGEST_QUICK_ANGLE, RIGHT_ANGLE, ROUNDER, SINE};

use super::SCRATCH;
use super::assembler::Arithmetic::{AddBits, And, Mul, Sub, Xor};
use super::assembler::{Assembler, Gpr, Order};
use crate::native::helpers;
use crate::native::operand::{Address, Operand, Register, Width};

/// How many separate angles are gathered into one vector.
pub(in crate::native) const AT_ONCE: usize = 4;

const ANGLE: Register = 0;
const QUADRANT: Register = 1;
const R: Register = 2;
const Z: Register = 3;
const Z_SQUARED: Register = 4;
const SIN: Register = 5;
const COS: Register = 6;
const SPARE: Register = 7;

const SIGN: u64 = 1 << 63;

/// Writes a vector of sines and then one of cosines at offset `block` of the scratch memory, which has room for a
/// third. Every register must be free.
pub(in crate::native) fn write(asm: &mut Assembler, angles: &[Address], vector: Width, block: i32) {
    let width = std::mem::replace(&mut asm.width, vector);
    if width == vector {
        asm.copy(ANGLE, Operand::Memory(angles[0]));
    } else {
        asm.gather(ANGLE, SPARE, angles);
    }
    reduce(asm);
    polynomials(asm);
    unfold(asm);

    let part = |index: i32| Address::At(SCRATCH, block + index * vector.bytes());
    asm.store(part(0), SIN);
    asm.store(part(1), COS);
    asm.arithmetic(And, SPARE, ANGLE, Operand::bits(!SIGN));
    asm.if_any_exceeds(SPARE, LARGEST_QUICK_ANGLE, |asm| {
        asm.store(part(2), ANGLE);
        asm.point_at(Gpr::Rdi, part(0));
        asm.call(helpers::large_angles(vector));
    });
    if width != vector {
        asm.clear_upper_lanes();
    }
    asm.width = width;
}

/// register = register·factor + addend
fn scale_and_add(asm: &mut Assembler, register: Register, factor: Register, addend: Operand) {
    asm.mul_add(Order::O213, [false; 2], register, factor, addend);
}

/// angle = quadrant·π/2 + r
fn reduce(asm: &mut Assembler) {
    asm.copy(QUADRANT, Operand::number(FRAC_2_PI));
    scale_and_add(asm, QUADRANT, ANGLE, Operand::number(ROUNDER));
    asm.arithmetic(Sub, SPARE, QUADRANT, Operand::number(ROUNDER));
    asm.copy(R, Operand::Register(ANGLE));
    for part in RIGHT_ANGLE {
        asm.mul_add(Order::O231, [true, false], R, SPARE, Operand::number(part));
    }
}

fn polynomials(asm: &mut Assembler) {
    asm.arithmetic(Mul, Z, R, Operand::Register(R));
    asm.arithmetic(Mul, Z_SQUARED, Z, Operand::Register(Z));
    for (sum, coefficients) in [(COS, COSINE), (SIN, SINE)] {
        for (pair, register) in coefficients.chunks(2).rev().zip([sum, SPARE, SPARE]) {
            asm.copy(register, Operand::number(pair[1]));
            scale_and_add(asm, register, Z, Operand::number(pair[0]));
            if register != sum {
                scale_and_add(asm, sum, Z_SQUARED, Operand::Register(register));
            }
        }
    }
    scale_and_add(asm, COS, Z, Operand::number(-0.5));
    scale_and_add(asm, COS, Z, Operand::number(1.0));
    asm.arithmetic(Mul, SPARE, R, Operand::Register(Z));
    scale_and_add(asm, SIN, SPARE, Operand::Register(R));
}

/// Odd quadrants swap the two, and the quadrant's second bit gives the signs.
fn unfold(asm: &mut Assembler) {
    let (is_even, signs) = (R, [Z, Z_SQUARED]);
    asm.arithmetic(And, is_even, QUADRANT, Operand::bits(1));
    asm.arithmetic(AddBits, is_even, is_even, Operand::bits(u64::MAX));
    asm.shift(QUADRANT, 62);
    asm.arithmetic(And, signs[0], QUADRANT, Operand::bits(SIGN));
    asm.arithmetic(AddBits, QUADRANT, QUADRANT, Operand::bits(1 << 62));
    asm.arithmetic(And, signs[1], QUADRANT, Operand::bits(SIGN));

    asm.arithmetic(Xor, SPARE, SIN, Operand::Register(COS));
    asm.arithmetic(And, SPARE, SPARE, Operand::Register(is_even));
    asm.arithmetic(Xor, signs[0], signs[0], Operand::Register(COS));
    asm.arithmetic(Xor, signs[1], signs[1], Operand::Register(SIN));
    asm.arithmetic(Xor, SIN, signs[0], Operand::Register(SPARE));
    asm.arithmetic(Xor, COS, signs[1], Operand::Register(SPARE));
}
