//! The steps of [`dalembert_system::sine`], as NEON instructions.

use std::f64::consts::FRAC_2_PI;

use dalembert_system::sine::{COSINE, LARGEST_QUICK_ANGLE, RIGHT_ANGLE, ROUNDER, SINE};

use super::SCRATCH;
use super::assembler::Binary::{self, AddBits, AddProduct, And, IsLargerInMagnitude, Mul, Sub, SubtractProduct, Xor};
use super::assembler::{Assembler, Gpr, Unary};
use crate::native::helpers;
use crate::native::operand::{Address, Operand, Register, Width};

/// How many separate angles are gathered into one vector.
pub(in crate::native) const AT_ONCE: usize = 2;

const ANGLE: Register = 0;
const QUADRANT: Register = 1;
const R: Register = 2;
const Z: Register = 3;
const Z_SQUARED: Register = 4;
const SIN: Register = 5;
const COS: Register = 6;
const NUMBER: Register = 7;
const SPARE: [Register; 3] = [8, 9, 10];

/// Writes a vector of sines and then one of cosines at offset `block` of the scratch memory, which has room for a
/// third. Every register must be free.
pub(in crate::native) fn write(asm: &mut Assembler, angles: &[Address], vector: Width, block: i32) {
    let width = std::mem::replace(&mut asm.width, vector);
    if width == vector {
        asm.copy(ANGLE, Operand::Memory(angles[0]));
    } else {
        asm.gather(ANGLE, SPARE[0], angles);
    }
    reduce(asm);
    polynomials(asm);
    unfold(asm);

    let part = |index: i32| Address::At(SCRATCH, block + index * vector.bytes());
    asm.store(part(0), SIN);
    asm.store(part(1), COS);
    with(asm, IsLargerInMagnitude, SPARE[0], ANGLE, Operand::number(LARGEST_QUICK_ANGLE));
    asm.if_any(SPARE[0], |asm| {
        asm.store(part(2), ANGLE);
        asm.point_at(Gpr(0), part(0));
        asm.call(helpers::large_angles(vector));
    });
    asm.width = width;
}

/// An operation whose last operand is loaded first.
fn with(asm: &mut Assembler, operation: Binary, to: Register, a: Register, b: Operand) {
    asm.copy(NUMBER, b);
    asm.binary(operation, to, a, NUMBER);
}

/// angle = quadrant·π/2 + r
fn reduce(asm: &mut Assembler) {
    let count = SPARE[0];
    asm.copy(QUADRANT, Operand::number(ROUNDER));
    with(asm, AddProduct, QUADRANT, ANGLE, Operand::number(FRAC_2_PI));
    with(asm, Sub, count, QUADRANT, Operand::number(ROUNDER));
    asm.copy(R, Operand::Register(ANGLE));
    for part in RIGHT_ANGLE {
        with(asm, SubtractProduct, R, count, Operand::number(part));
    }
}

/// Leaves the polynomial of z in the first spare register.
fn quintic(asm: &mut Assembler, coefficients: [f64; 6]) {
    for (pair, register) in coefficients.chunks(2).zip(SPARE) {
        asm.copy(register, Operand::number(pair[0]));
        with(asm, AddProduct, register, Z, Operand::number(pair[1]));
    }
    asm.binary(AddProduct, SPARE[1], SPARE[2], Z_SQUARED);
    asm.binary(AddProduct, SPARE[0], SPARE[1], Z_SQUARED);
}

fn polynomials(asm: &mut Assembler) {
    let [polynomial, factor, _] = SPARE;
    asm.binary(Mul, Z, R, R);
    asm.binary(Mul, Z_SQUARED, Z, Z);
    quintic(asm, COSINE);
    asm.copy(factor, Operand::number(-0.5));
    asm.binary(AddProduct, factor, Z, polynomial);
    asm.copy(COS, Operand::number(1.0));
    asm.binary(AddProduct, COS, Z, factor);
    quintic(asm, SINE);
    asm.binary(Mul, factor, R, Z);
    asm.copy(SIN, Operand::Register(R));
    asm.binary(AddProduct, SIN, factor, polynomial);
}

/// Odd quadrants swap the two, and the quadrant's second bit gives the signs.
fn unfold(asm: &mut Assembler) {
    let [is_odd, swap, sign] = SPARE;
    asm.shift(is_odd, QUADRANT, 63);
    asm.unary(Unary::HighestBitIsSet, is_odd, is_odd);
    asm.binary(Xor, swap, SIN, COS);
    asm.binary(And, swap, swap, is_odd);

    asm.shift(QUADRANT, QUADRANT, 62);
    with(asm, AddBits, R, QUADRANT, Operand::bits(1 << 62));
    asm.copy(NUMBER, Operand::bits(1 << 63));
    for (result, quadrant) in [(SIN, QUADRANT), (COS, R)] {
        asm.binary(And, sign, quadrant, NUMBER);
        asm.binary(Xor, sign, sign, swap);
        asm.binary(Xor, result, result, sign);
    }
}
