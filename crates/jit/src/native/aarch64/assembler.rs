//! Encodes the few AArch64 instructions that straight-line arithmetic needs.

use crate::native::operand::{Address, Operand, Pool, Register, Width};

/// A general register, by its number. x18 belongs to the operating system on some platforms, and is never used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::native) struct Gpr(pub(super) u32);

/// For far offsets and the addresses of functions.
const TEMPORARY: Gpr = Gpr(16);
const NUMBERS: Gpr = Gpr(26);
const STACK: u32 = 31;

/// The stack frame has x29 and x30, then x19 to x26, and then d8 to d15.
const FRAME_WORDS: i32 = 18;

/// The registers from here on are v8 to v15. A function must preserve those, so they are handed out last.
const FIRST_PRESERVED: Register = 24;

/// An operation on one operand, by its encoding for two lanes.
#[derive(Clone, Copy)]
#[repr(u32)]
pub(super) enum Unary {
    Neg = 0x6EE0_F800,
    Sqrt = 0x6EE1_F800,
    /// Sets all the bits of each lane where it holds, and so does the next.
    AtLeastZero = 0x6EE0_C800,
    HighestBitIsSet = 0x4EE0_A800,
}

/// An operation on two operands, by its encoding for two lanes.
#[derive(Clone, Copy)]
#[repr(u32)]
pub(super) enum Binary {
    Add = 0x4E60_D400,
    Sub = 0x4EE0_D400,
    Mul = 0x6E60_DC00,
    Div = 0x6E60_FC00,
    /// This and the following always work on both lanes. These two accumulate in the result, and round once.
    AddProduct = 0x4E60_CC00,
    SubtractProduct = 0x4EE0_CC00,
    /// The bits of the first operand where the result's are set, and elsewhere those of the second.
    Select = 0x6E60_1C00,
    IsLargerInMagnitude = 0x6EE0_EC00,
    AddBits = 0x4EE0_8400,
    And = 0x4E20_1C00,
    Or = 0x4EA0_1C00,
    Xor = 0x6E20_1C00,
}

pub(in crate::native) struct Assembler {
    /// The body of the function.
    code: Vec<u32>,
    /// That of the instructions written from now on: one or two.
    pub(super) width: Width,
    numbers: Pool,
    highest_register: Register,
}

impl Assembler {
    pub(super) fn new(width: Width) -> Self {
        Self { code: Vec::new(), width, numbers: Pool::default(), highest_register: 0 }
    }

    /// The whole function, followed by its numbers. It must be put at the start of a page. None if they are too far
    /// apart to address.
    pub(super) fn finish(self) -> Option<Vec<u8>> {
        const LOAD: u32 = 1 << 22;
        let general = (19..27).step_by(2).map(|first| (0xA900_0000, first));
        let vector = (8..16).step_by(2).map(|first| (0x6D00_0000, first));
        let saved = general.chain(vector.filter(|_| self.highest_register >= FIRST_PRESERVED));
        let saves = saved.zip(1..).map(|((opcode, first), place)| pair(opcode, [first, first + 1], STACK, 2 * place));
        let saves = Vec::from_iter(saves);

        // stp x29, x30, [sp, #-frame]!; mov x29, sp
        let mut words = vec![pair(0xA980_0000, [29, 30], STACK, -FRAME_WORDS), 0x9100_03FD];
        words.extend(&saves);
        let pointing = words.len();
        words.extend([0, 0]);
        words.extend(self.code);
        words.extend(saves.iter().map(|save| save | LOAD));
        // ldp x29, x30, [sp], #frame; ret
        words.extend([pair(0xA8C0_0000, [29, 30], STACK, FRAME_WORDS), 0xD65F_03C0]);
        words.resize(words.len().next_multiple_of(16), 0);

        // adrp and add
        let distance = u32::try_from(4 * words.len()).ok()?;
        let (page, within) = (distance >> 12, distance & 0xFFF);
        words[pointing] = 0x9000_0000 | (page & 3) << 29 | (page >> 2) << 5 | NUMBERS.0;
        words[pointing + 1] = 0x9100_0000 | within << 10 | NUMBERS.0 << 5 | NUMBERS.0;
        Some(words.into_iter().flat_map(u32::to_le_bytes).chain(self.numbers.bytes()).collect())
    }

    /// A register's number in the encoding.
    fn v(&mut self, register: Register) -> u32 {
        self.highest_register = self.highest_register.max(register);
        u32::from(match register {
            ..8 => register,
            8..FIRST_PRESERVED => register + 8,
            FIRST_PRESERVED.. => register - 16,
        })
    }

    fn vector(&mut self, opcode: u32, to: Register, from: Register) {
        let word = opcode | self.v(from) << 5 | self.v(to);
        self.code.push(word);
    }

    pub(super) fn unary(&mut self, operation: Unary, to: Register, from: Register) {
        let opcode = match (operation, self.width) {
            (Unary::Neg, Width::One) => 0x1E61_4000,
            (Unary::Sqrt, Width::One) => 0x1E61_C000,
            _ => operation as u32,
        };
        self.vector(opcode, to, from);
    }

    pub(super) fn binary(&mut self, operation: Binary, to: Register, a: Register, b: Register) {
        let opcode = match (operation, self.width) {
            (Binary::Add, Width::One) => 0x1E60_2800,
            (Binary::Sub, Width::One) => 0x1E60_3800,
            (Binary::Mul, Width::One) => 0x1E60_0800,
            (Binary::Div, Width::One) => 0x1E60_1800,
            _ => operation as u32,
        };
        let b = self.v(b);
        self.vector(opcode | b << 16, to, a);
    }

    /// `to = ±a·b ± c`, where `negate` is for the product and for the addend.
    pub(super) fn scalar_mul_add(&mut self, negate: [bool; 2], to: Register, [a, b, c]: [Register; 3]) {
        let signs = u32::from(negate[1]) << 21 | u32::from(negate[0] != negate[1]) << 15;
        let opcode = 0x1F40_0000 | signs | self.v(b) << 16 | self.v(c) << 10;
        self.vector(opcode, to, a);
    }

    /// Shifts each lane's bits to the left.
    pub(super) fn shift(&mut self, to: Register, from: Register, bits: u32) {
        self.vector(0x4F40_5400 | bits << 16, to, from);
    }

    pub(in crate::native) fn copy(&mut self, to: Register, from: Operand) {
        match from {
            Operand::Register(register) if register == to => {}
            Operand::Register(register) => self.binary(Binary::Or, to, register, register),
            Operand::Memory(address) => self.transfer(true, to, address),
        }
    }

    pub(in crate::native) fn store(&mut self, to: Address, from: Register) {
        self.transfer(false, from, to);
    }

    fn transfer(&mut self, is_load: bool, register: Register, address: Address) {
        let ((base, offset), size) = (self.locate(address), self.width.bytes() as u32);
        let kind = if self.width == Width::One { 0xFC00_0000 } else { 0x3C80_0000 };
        let place = if offset.is_multiple_of(size) && offset / size < 1 << 12 {
            0x0100_0000 | (offset / size) << 10
        } else {
            self.set(TEMPORARY, offset.into());
            0x0020_6800 | TEMPORARY.0 << 16
        };
        let word = kind | u32::from(is_load) << 22 | place | base.0 << 5 | self.v(register);
        self.code.push(word);
    }

    /// A base and an offset, which is never negative.
    fn locate(&mut self, address: Address) -> (Gpr, u32) {
        match address {
            Address::At(base, offset) => (base, offset as u32),
            Address::Number(bits) => (NUMBERS, self.numbers.offset(bits, self.width) as u32),
        }
    }

    /// Gathers one or two numbers into the lanes of `to`, or a zero into the second. Overwrites `spare`.
    pub(super) fn gather(&mut self, to: Register, spare: Register, numbers: &[Address]) {
        let width = std::mem::replace(&mut self.width, Width::One);
        self.transfer(true, to, numbers[0]);
        if let Some(&high) = numbers.get(1) {
            self.transfer(true, spare, high);
            self.vector(0x6E18_0400, to, spare); // mov to.d[1], spare.d[0]
        }
        self.width = width;
    }

    /// Writes `body` to run only if a bit of `mask` is set. Overwrites `mask`.
    pub(super) fn if_any(&mut self, mask: Register, body: impl FnOnce(&mut Self)) {
        self.vector(0x6EB0_A800, mask, mask); // umaxv
        let fmov = 0x1E26_0000 | self.v(mask) << 5 | TEMPORARY.0;
        self.code.extend([fmov, 0x3400_0000 | TEMPORARY.0]); // cbz
        let branch = self.code.len() - 1;
        body(self);
        self.code[branch] |= ((self.code.len() - branch) as u32) << 5;
    }

    pub(super) fn copy_pointer(&mut self, to: Gpr, from: Gpr) {
        self.code.push(0xAA00_03E0 | from.0 << 16 | to.0);
    }

    pub(super) fn load_pointers(&mut self, to: [Gpr; 2], from: Gpr) {
        self.code.push(pair(0xA940_0000, to.map(|register| register.0), from.0, 0));
    }

    pub(super) fn point_at(&mut self, to: Gpr, address: Address) {
        let (base, offset) = self.locate(address);
        if offset < 1 << 12 {
            self.code.push(0x9100_0000 | offset << 10 | base.0 << 5 | to.0);
        } else {
            self.set(to, offset.into());
            self.code.push(0x8B00_0000 | to.0 << 16 | base.0 << 5 | to.0);
        }
    }

    /// By `movz`, and a `movk` for each further quarter that is not zero.
    pub(super) fn set(&mut self, to: Gpr, value: u64) {
        for quarter in 0..4 {
            let bits = u32::from((value >> (16 * quarter)) as u16);
            if quarter == 0 || bits != 0 {
                let opcode = if quarter == 0 { 0xD280_0000 } else { 0xF280_0000 };
                self.code.push(opcode | quarter << 21 | bits << 5 | to.0);
            }
        }
    }

    pub(super) fn call(&mut self, function: *const ()) {
        self.set(TEMPORARY, function as u64);
        self.code.push(0xD63F_0000 | TEMPORARY.0 << 5);
    }
}

/// A load or a store of two registers, `offset` words from `base`.
fn pair(opcode: u32, [first, second]: [u32; 2], base: u32, offset: i32) -> u32 {
    opcode | (offset as u32 & 0x7F) << 15 | second << 10 | base << 5 | first
}
